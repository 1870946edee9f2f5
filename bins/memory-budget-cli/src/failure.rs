//! Every way the program fails. No message holds memory content.

use std::io;
use std::path::PathBuf;

use memory_budget::{PolicyError, SourceError};

#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error("cannot find this executable's folder, which holds the policy: {0}")]
    NoLocation(io::Error),
    #[error(
        "the policy is missing beside this program; copy the operator's, or create it with: \
         memory-budget-cli --print-default-policy > {0:?}"
    )]
    MissingPolicy(PathBuf),
    #[error("cannot read the policy {0:?}: {1}")]
    UnreadablePolicy(PathBuf, io::Error),
    #[error("the policy {0:?} is unsupported: {1}")]
    UnsupportedPolicy(PathBuf, PolicyError),
    #[error("cannot read standard input: {0}")]
    Stdin(io::Error),
    #[error(transparent)]
    Source(#[from] SourceError),
    #[error("cannot write standard output: {0}")]
    Stdout(io::Error),
    #[error("cannot verify {0:?}: {1}")]
    Unverifiable(PathBuf, io::Error),
    #[error("root can change any file; run --verify-install as the agent, who must not be root")]
    RunAsRoot,
    #[error(
        "this user could change the installation:\n  {}\nGive these to root, with write \
         permission for nobody else, or install in another folder.",
        .0.join("\n  ")
    )]
    Changeable(Vec<String>),
}
