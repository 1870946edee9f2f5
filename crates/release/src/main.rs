//! Writes what is generated from the code: man pages, shell completions and the table of codes.
//! It is not shipped, and never knows more of a binary than its command line.

// Only the definitions are used here, never the parsed values.
#![allow(dead_code)]

#[path = "../../../bins/charge-enroll/src/args.rs"]
mod enroll;
#[path = "../../../bins/memory-budget-cli/src/args.rs"]
mod memory;
#[path = "../../../bins/charge-poll/src/args.rs"]
mod poll;
#[path = "../../../bins/charge-status/src/args.rs"]
mod status;

use std::path::{Path, PathBuf};
use std::{fs, io};

use charge_types::Code;
use clap::{CommandFactory, Parser};
use clap_complete::Shell;

#[derive(Parser)]
enum Task {
    /// Write man pages and completions under a `share` folder
    Manuals { share: PathBuf },
    /// Rewrite docs/codes.md
    Codes,
}

const CODES_PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/codes.md");

fn main() -> io::Result<()> {
    match Task::parse() {
        Task::Manuals { share } => manuals(&share),
        Task::Codes => fs::write(CODES_PAGE, codes_page()),
    }
}

fn manuals(share: &Path) -> io::Result<()> {
    let folder = |name: &str| fs::create_dir_all(share.join(name)).map(|()| share.join(name));
    let shells = [
        (Shell::Bash, "bash-completion/completions"),
        (Shell::Zsh, "zsh/site-functions"),
        (Shell::Fish, "fish/vendor_completions.d"),
    ];
    for mut command in [
        poll::Args::command(),
        status::Args::command(),
        enroll::Args::command(),
        memory::Args::command(),
    ] {
        clap_mangen::generate_to(command.clone(), folder("man/man1")?)?;
        for (shell, place) in shells {
            let name = command.get_name().to_owned();
            clap_complete::generate_to(shell, &mut command, name, folder(place)?)?;
        }
    }
    Ok(())
}

fn codes_page() -> String {
    let rows: String =
        Code::ALL.iter().map(|code| format!("| `{code}` | {} |\n", code.message())).collect();
    format!(
        "# Codes\n\nEvery hold and refusal has a stable code and one fixed message. A refusal of the policy or the config, and\n\
         `charge-status check`, add the file or field at fault. `cargo run -p release -- codes` writes this page from\n\
         `crates/core/charge-types/src/code.rs`.\n\n| Code | Message |\n|---|---|\n{rows}"
    )
}

#[test]
fn the_table_of_codes_is_current() {
    assert!(
        fs::read_to_string(CODES_PAGE).unwrap() == codes_page(),
        "run: cargo run -p release -- codes"
    );
}
