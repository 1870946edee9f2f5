//! The installed host and consumer contracts, and the consumer's transport scripts.

use std::os::unix::fs::MetadataExt;
use std::path::Path;

use charge_types::{Code, Refusal};
use rustix::fs::CWD;

use crate::files::{Links, read_regular};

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
        let fault = check(&plugins_dir.join(file), line).err()?;
        Some(Code::ContractsMissing.at(format_args!("{file}: {fault}")))
    };
    INSTALLED.into_iter().filter_map(fault).collect()
}

fn check(path: &Path, line: Option<&str>) -> Result<(), String> {
    let (bytes, metadata) =
        read_regular(CWD, path, Links::Refuse).map_err(|error| error.to_string())?;
    if metadata.nlink() != 1 {
        return Err("must have one link".to_owned());
    }
    match line {
        Some(line)
            if !String::from_utf8_lossy(&bytes)
                .trim_start_matches('\u{feff}')
                .lines()
                .any(|l| l == line) =>
        {
            Err(format!("lacks the line `{line}`"))
        }
        _ => Ok(()),
    }
}
