//! Whether the current user could alter what measures their memory.

use std::collections::BTreeSet;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use rustix::fs::{Access, AtFlags, CWD, accessat};
use rustix::io::Errno;
use rustix::process::geteuid;

use crate::failure::Failure;
use crate::install::Install;

/// Succeeds if this user can write, replace or rename nothing on the way to the installed files.
pub(crate) fn check_unchangeable(install: &Install) -> Result<(), Failure> {
    if geteuid().is_root() {
        return Err(Failure::RunAsRoot);
    }
    // The caller may have come through a symbolic link that could be pointed elsewhere.
    let called_as = env::args_os().next().map(PathBuf::from);
    let called_as = called_as.filter(|path| path.components().count() > 1);
    let installed = [install.executable.clone(), install.shim(), install.policy()];

    let mut entries = BTreeSet::new();
    for file in installed.into_iter().chain(called_as) {
        std::path::absolute(&file)
            .and_then(|file| collect_entries(&file, &mut entries))
            .map_err(|error| Failure::Unverifiable(file, error))?;
    }
    let mut findings = Vec::new();
    for entry in entries {
        match why_changeable(&entry) {
            Ok(Some(reason)) => findings.push(format!("{entry:?} {reason}")),
            Ok(None) => {}
            Err(error) => return Err(Failure::Unverifiable(entry, error)),
        }
    }
    if findings.is_empty() { Ok(()) } else { Err(Failure::Changeable(findings)) }
}

/// Adds every file and folder that resolving `path` passes through, by its real name. A link
/// itself can only be replaced through its folder.
fn collect_entries(path: &Path, entries: &mut BTreeSet<PathBuf>) -> io::Result<()> {
    for step in path.ancestors() {
        // This fails on a loop of links, so the recursion ends.
        entries.insert(step.canonicalize()?);
        if let Some(folder) = step.parent()
            && step.is_symlink()
        {
            // Rebuilt from its parts, since a trailing slash would hide a further link.
            let target: PathBuf = folder.join(step.read_link()?).components().collect();
            collect_entries(&target, entries)?;
        }
    }
    Ok(())
}

/// How this user could change the file or folder, if they could.
fn why_changeable(entry: &Path) -> io::Result<Option<&'static str>> {
    // An owner can always give themselves write permission.
    if fs::metadata(entry)?.uid() == geteuid().as_raw() {
        return Ok(Some("is owned by this user"));
    }
    // The kernel's answer covers groups, access control lists and read-only mounts.
    match accessat(CWD, entry, Access::WRITE_OK, AtFlags::EACCESS) {
        Ok(()) | Err(Errno::TXTBSY) => Ok(Some("is writable by this user")),
        Err(Errno::ACCESS | Errno::PERM | Errno::ROFS) => Ok(None),
        Err(error) => Err(error.into()),
    }
}
