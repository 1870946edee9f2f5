//! The command line. It stands alone, so that man pages and completions can be built from it.

use clap::Parser;

const EXAMPLES: &str = "\
Examples:
  memory-budget-cli < MEMORY.md             one line of JSON, for programs
  memory-budget-cli --report < MEMORY.md    a table, for people

Exit codes:
  0  success
  1  failure; the cause is on standard error
  2  wrong arguments
  3  over budget (--check only)";

/// Measure a MEMORY.md on standard input, section by section
///
/// The limits come from memory-budget-policy.json beside this executable, and from nowhere else.
/// With no option, the counts are printed as one line of JSON. Sizes are in Unicode characters
/// (scalar values).
#[derive(Default, Parser)]
#[command(name = "memory-budget-cli", version, after_help = EXAMPLES)]
#[group(multiple = false)]
pub(crate) struct Args {
    /// Print the sections with their lines, the exempt text's SHA-256, and the fewest to move
    #[arg(long)]
    pub(crate) report: bool,

    /// Print nothing within the budget; otherwise say what is over and exit with 3
    #[arg(long)]
    pub(crate) check: bool,

    /// Fail if this user could change the executable, the shim, the policy or a folder above them
    #[arg(long)]
    pub(crate) verify_install: bool,

    /// Print the default policy, to be saved beside the executable as memory-budget-policy.json
    #[arg(long)]
    pub(crate) print_default_policy: bool,
}
