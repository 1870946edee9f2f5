//! The installed host and consumer contracts, and the consumer's transport scripts.

use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use charge_types::{Code, Refusal};
use rustix::fs::CWD;

use crate::files::{Links, read_regular, refuse};

/// Each file, and the line that it must hold.
const INSTALLED: [(&str, Option<&str>); 8] = [
    (
        "nanoclaw-host/skills/host-contracts/references/tessie-calendar-charge.md",
        Some("Contract: tessie-calendar-charge-host-v2"),
    ),
    (
        "nanoclaw-tesla/skills/tessie-charge/references/host-contract.md",
        Some("Contract: tessie-calendar-charge-consumer-v2"),
    ),
    ("nanoclaw-tesla/skills/tessie-charge/scripts/charge_ipc.py", None),
    ("nanoclaw-tesla/skills/tessie-charge/scripts/tessie-charge.py", None),
    ("nanoclaw-tesla/skills/tessie-charge/scripts/tessie-charge-precheck.py", None),
    ("nanoclaw-tesla/skills/tessie-ops/scripts/tessie_core.py", None),
    ("nanoclaw-tesla/skills/tessie-ops/scripts/tessie_native.py", None),
    ("nanoclaw-tesla/skills/tessie-ops/scripts/tessie-argv.py", None),
];

pub(crate) fn faults(plugins_dir: &Path) -> Vec<Refusal> {
    let fault = |(file, line): (&str, Option<&str>)| {
        let error = check(&plugins_dir.join(file), line).err()?;
        Some(refuse(Code::ContractsMissing, file, &error))
    };
    INSTALLED.into_iter().filter_map(fault).collect()
}

fn check(path: &Path, line: Option<&str>) -> io::Result<()> {
    let (bytes, metadata) = read_regular(CWD, path, Links::Refuse)?;
    if metadata.nlink() != 1 {
        return Err(io::Error::other("must have one link"));
    }
    let Some(line) = line else { return Ok(()) };
    let text = String::from_utf8_lossy(&bytes);
    if text.trim_start_matches('\u{feff}').lines().any(|found| found == line) {
        Ok(())
    } else {
        Err(io::Error::other(format!("lacks the line `{line}`")))
    }
}
