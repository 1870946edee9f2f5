//! Letting the operator edit an enrollment, without ever losing the edits or leaving a stray file.

use std::ffi::OsString;
use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use charge_cli::Printout;
use charge_types::text::printable;
use charge_types::{Code, Result, limits};

use crate::operator::Operator;

/// Nobody reads an enrollment and leaves the editor sooner than this.
const SHORTEST_EDIT: Duration = Duration::from_secs(2);

/// Has `text` edited, and gives `enroll` the file's name and bytes. Edits that are not enrolled stay
/// in that file. Stop signals must stay deferred afterwards, so that this always gets to tidy up.
pub(crate) fn edit<T>(
    operator: &Operator<'_>,
    text: &str,
    enroll: impl FnOnce(&str, &[u8]) -> Result<T>,
) -> Result<T> {
    operator.signals.defer();
    let file = new_file(text)?;
    let is_unchanged = || read(&file).is_ok_and(|bytes| bytes == text.as_bytes());
    let edit_and_enroll = || {
        let started = Instant::now();
        run_editor(&file)?;
        if operator.signals.is_requested() {
            return Err(Code::NotConfirmed.into());
        }
        if started.elapsed() < SHORTEST_EDIT && is_unchanged() {
            operator.ask("The editor returned at once. If it is still open, save there first. Press Enter to go on:")?;
        }
        enroll(&file.to_string_lossy(), &read(&file)?)
    };
    let result = edit_and_enroll();
    if result.is_ok() || is_unchanged() {
        // It holds nothing that is not kept elsewhere, so failing to remove it costs nothing.
        let _ = std::fs::remove_file(&file);
    } else if file.exists() {
        let mut printout = Printout::default();
        let file = printable(&file.to_string_lossy());
        printout.warn(format_args!(
            "Your edits are kept in {file}, and `--edit` would start afresh. Correct any mistake there, then run: charge-enroll --from {file}"
        ));
        printout.print()?;
    }
    result
}

/// An enrollment's file, within the size that a policy may have.
pub(crate) fn read(file: &Path) -> Result<Vec<u8>> {
    let (mut bytes, most) = (Vec::new(), limits::FILE_BYTES);
    let fault =
        match File::open(file).and_then(|it| it.take(most as u64 + 1).read_to_end(&mut bytes)) {
            Ok(size) if size <= most => return Ok(bytes),
            Ok(_) => "is over 1 MiB".to_owned(),
            Err(error) => error.to_string(),
        };
    Err(Code::EnrollmentUnreadable.at(format_args!("{}: {fault}", file.display())))
}

/// Writes the text to a new private file, which stays until somebody removes it.
fn new_file(text: &str) -> Result<PathBuf> {
    let write = || {
        let mut file = tempfile::Builder::new().prefix("enrollment-").suffix(".json").tempfile()?;
        file.write_all(text.as_bytes())?;
        std::io::Result::Ok(file.keep()?.1)
    };
    write()
        .map_err(|error| Code::EnrollmentUnreadable.at(format_args!("a temporary file: {error}")))
}

/// As with git and crontab, the variable may hold arguments too.
fn run_editor(file: &Path) -> Result<()> {
    let chosen =
        ["VISUAL", "EDITOR"].into_iter().filter_map(std::env::var_os).find(|it| !it.is_empty());
    // Ctrl-C reaches the shell too, which must go on waiting for an editor that survives it.
    let mut script = OsString::from("trap : INT; ");
    script.extend([chosen.unwrap_or_else(|| "vi".into()), " \"$1\"".into()]);
    match Command::new("sh").arg("-c").arg(script).arg("sh").arg(file).status() {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(Code::EditorFailed.at(status)),
        Err(error) => Err(Code::EditorFailed.at(error)),
    }
}
