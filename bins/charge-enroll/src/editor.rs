//! Letting the operator edit an enrollment, without ever losing the edits.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use charge_types::{Code, Result};

/// Writes the text to a new private file, which stays until somebody removes it.
pub(crate) fn new_file(text: &str) -> Result<PathBuf> {
    let write = || {
        let mut file = tempfile::Builder::new().prefix("enrollment-").suffix(".json").tempfile()?;
        file.write_all(text.as_bytes())?;
        std::io::Result::Ok(file.keep()?.1)
    };
    write()
        .map_err(|error| Code::EnrollmentUnreadable.at(format_args!("a temporary file: {error}")))
}

/// Runs the editor on the file. As with git and crontab, the variable may hold arguments too.
pub(crate) fn edit(file: &Path) -> Result<()> {
    let chosen =
        ["VISUAL", "EDITOR"].into_iter().filter_map(std::env::var_os).find(|it| !it.is_empty());
    let mut script = chosen.unwrap_or_else(|| OsString::from("vi"));
    script.push(" \"$1\"");
    match Command::new("sh").arg("-c").arg(script).arg("sh").arg(file).status() {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(Code::EditorFailed.at(status)),
        Err(error) => Err(Code::EditorFailed.at(error)),
    }
}
