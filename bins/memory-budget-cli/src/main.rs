//! Measures the memory file on standard input against the policy beside this executable. It never
//! knows about charging, never writes a file, and lets no caller choose another policy or parser.
//!
//! The memory file is an agent's `MEMORY.md`. The policy is `memory-budget-policy.json`, which
//! limits that file's size. The shim is `memory-budget-cli.mjs`, through which Node callers run this
//! executable. The `memory-budget` library does the counting.

mod args;
mod failure;
mod input;
mod install;
mod report;
mod verify;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{CommandFactory, Parser};

use args::Args;
use failure::Failure;
use input::Input;
use install::Install;

const DEFAULT_POLICY: &str = include_str!("../image/memory-budget-policy.json");
/// Failures exit with 1 and clap with 2.
const OVER_BUDGET: u8 = 3;
const OUTPUT_BUFFER_BYTES: usize = 64 << 10;

fn main() -> ExitCode {
    // The usual call has no arguments, and need not wait for a parser to be built.
    let args = if std::env::args_os().len() > 1 { parse_args() } else { Args::default() };
    run(&args).unwrap_or_else(|failure| {
        // If standard error is closed too, the exit code is all that is left.
        let _ = writeln!(io::stderr(), "memory-budget-cli: {failure}");
        ExitCode::FAILURE
    })
}

/// Exits with clap's message for wrong arguments, or with a better one for a file's name.
fn parse_args() -> Args {
    Args::try_parse().unwrap_or_else(|error| {
        let is_file_name = matches!(
            error.get(ContextKind::InvalidArg),
            Some(ContextValue::String(argument)) if !argument.starts_with('-')
        );
        if error.kind() == ErrorKind::UnknownArgument && is_file_name {
            let advice = "the file is read from standard input; use: memory-budget-cli < MEMORY.md";
            Args::command().error(ErrorKind::UnknownArgument, advice).exit();
        }
        error.exit()
    })
}

fn run(args: &Args) -> Result<ExitCode, Failure> {
    if args.print_default_policy {
        print(|out| out.write_all(DEFAULT_POLICY.as_bytes()))?;
        return Ok(ExitCode::SUCCESS);
    }
    let install = Install::locate()?;
    let policy = install.read_policy()?;
    if args.verify_install {
        verify::check_unchangeable(&install)?;
        print(|out| writeln!(out, "This user cannot change the executable, shim or policy."))?;
        return Ok(ExitCode::SUCCESS);
    }

    let input = Input::read_stdin(policy.max_source_bytes()).map_err(Failure::Stdin)?;
    let usage = memory_budget::measure(input.bytes(), &policy)?;
    if args.report {
        print(|out| report::write_table(out, &usage))?;
    } else if !args.check {
        print(|out| usage.write_json(out))?;
    } else if usage.counted_chars > usage.budget {
        print(|out| report::write_excess(out, &usage))?;
        return Ok(ExitCode::from(OVER_BUDGET));
    }
    Ok(ExitCode::SUCCESS)
}

fn print(write: impl FnOnce(&mut BufWriter<io::Stdout>) -> io::Result<()>) -> Result<(), Failure> {
    let mut out = BufWriter::with_capacity(OUTPUT_BUFFER_BYTES, io::stdout());
    write(&mut out).and_then(|()| out.flush()).map_err(Failure::Stdout)
}
