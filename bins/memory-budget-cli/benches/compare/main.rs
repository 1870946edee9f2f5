//! Times the staged binary beside the same job on three parsers, as whole processes.
//!
//! They run in turns on a cached English and Russian file, with a section every 830 bytes or so. Each
//! rival must first print our counts; none reads a policy, and md4c does not check UTF-8. The targets
//! are 40 times commonmark.js at 20 KB, 3 times md4c and 5 times pulldown-cmark at 16 MiB, and 1.15
//! times an empty script for the shim. `dist` is the image's whole-program profile.

mod documents;
mod pulldown;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use documents::{AWKWARD, EXEMPT_NAME, memory_file};
use pulldown::Counts;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

const PACKAGE: &str = env!("CARGO_MANIFEST_DIR");
/// Makes this executable the pulldown-cmark contestant.
const AS_PULLDOWN: &str = "--as-pulldown-cmark";
const SMALL: usize = 20_000;
const LARGE: usize = 16 << 20;

struct Contestant {
    name: &'static str,
    program: PathBuf,
    arguments: Vec<PathBuf>,
    /// The input size at which ours must be faster, and by how many times.
    target: Option<(usize, f64)>,
}

impl Contestant {
    fn new(name: &'static str, program: impl Into<PathBuf>) -> Self {
        Self { name, program: program.into(), arguments: Vec::new(), target: None }
    }

    fn argument(mut self, argument: impl Into<PathBuf>) -> Self {
        self.arguments.push(argument.into());
        self
    }

    fn rival(self, size: usize, times: f64) -> Self {
        Self { target: Some((size, times)), ..self.argument(EXEMPT_NAME) }
    }

    fn command(&self, input: &Path) -> Outcome<Command> {
        let mut command = Command::new(&self.program);
        // Cargo's library path would slow the start of every dynamically linked rival.
        command.args(&self.arguments).env_remove("LD_LIBRARY_PATH").stdin(File::open(input)?);
        Ok(command)
    }

    fn counts(&self, input: &Path) -> Outcome<Counts> {
        Ok(serde_json::from_slice(&self.command(input)?.output()?.stdout)?)
    }

    fn milliseconds(&self, input: &Path) -> Outcome<f64> {
        let mut command = self.command(input)?;
        let start = Instant::now();
        if !command.stdout(Stdio::null()).status()?.success() {
            return Err(format!("{} failed", self.name).into());
        }
        Ok(start.elapsed().as_secs_f64() * 1e3)
    }
}

fn main() -> Outcome<()> {
    if std::env::args().any(|argument| argument == AS_PULLDOWN) {
        return pulldown::count_stdin(EXEMPT_NAME);
    }
    // This executable is also a rival, so a less optimised build of it would flatter ours.
    if !std::env::current_exe()?.parent().is_some_and(|folder| folder.ends_with("dist/deps")) {
        return Err("run this as: cargo bench --profile dist -p memory-budget-cli".into());
    }
    let scratch = tempfile::tempdir()?;
    let ours = stage(scratch.path())?;
    let others = other_contestants(scratch.path())?;
    let input = scratch.path().join("MEMORY.md");
    call_through_node(scratch.path(), &input)?;
    race(&ours, &others, &input, SMALL, 101)?;
    race(&ours, &others, &input, LARGE, 31)?;
    peak_memory(&ours, &input)?;
    growth(&ours, scratch.path())
}

fn stage(folder: &Path) -> Outcome<Contestant> {
    let mut stage = Command::new(Path::new(PACKAGE).join("image/stage"));
    if !stage.arg(folder).stdout(Stdio::null()).status()?.success() {
        return Err("staging failed".into());
    }
    Ok(Contestant::new("memory-budget-cli", folder.join("memory-budget-cli")))
}

fn other_contestants(folder: &Path) -> Outcome<Vec<Contestant>> {
    let sources = Path::new(PACKAGE).join("benches/compare");
    let succeeds = |command: &mut Command| command.output().is_ok_and(|run| run.status.success());
    let mut others = vec![
        Contestant::new("cat", "cat"),
        Contestant::new("pulldown-cmark", std::env::current_exe()?)
            .argument(AS_PULLDOWN)
            .rival(LARGE, 5.0),
    ];
    let md4c = folder.join("md4c");
    let mut compile = Command::new("cc");
    if succeeds(compile.args(["-O3", "-o"]).arg(&md4c).arg(sources.join("md4c.c")).arg("-lmd4c")) {
        others.push(Contestant::new("md4c", md4c).rival(LARGE, 3.0));
    } else {
        writeln!(io::stdout(), "md4c is missing: apt-get install gcc libmd4c-dev")?;
    }
    let script = sources.join("commonmark.mjs");
    if succeeds(Command::new("node").arg(&script)) {
        others.push(Contestant::new("commonmark.js", "node").argument(script).rival(SMALL, 40.0));
    } else {
        writeln!(
            io::stdout(),
            "commonmark.js is missing: install Node, then npm ci --prefix {PACKAGE}"
        )?;
    }
    Ok(others)
}

/// The median time of each run. They take turns, so that other load falls on all alike.
fn medians(runs: &[(&Contestant, &Path)], rounds: usize) -> Outcome<Vec<f64>> {
    let mut times = vec![Vec::new(); runs.len()];
    for _ in 0..rounds {
        for ((contestant, input), times) in runs.iter().zip(&mut times) {
            times.push(contestant.milliseconds(input)?);
        }
    }
    times.iter_mut().for_each(|times| times.sort_by(f64::total_cmp));
    Ok(times.iter().map(|times| times[rounds / 2]).collect())
}

fn verdict(is_met: bool) -> &'static str {
    if is_met { "met" } else { "MISSED" }
}

fn race(
    ours: &Contestant,
    others: &[Contestant],
    input: &Path,
    size: usize,
    rounds: usize,
) -> Outcome<()> {
    fs::write(input, memory_file(size))?;
    let expected = ours.counts(input)?;
    for rival in others.iter().filter(|other| other.target.is_some()) {
        if rival.counts(input)? != expected {
            return Err(format!("{} gives other counts", rival.name).into());
        }
    }
    let mut out = io::stdout();
    let title = format!("{size} bytes, median of {rounds}");
    writeln!(out, "\n{title:<32}{:>10}{:>10}{:>10}  target", "ms", "ours", "x ours")?;
    // Each takes turns with ours alone, so that no comparison is disturbed by a third program.
    for other in others {
        let times = medians(&[(other, input), (ours, input)], rounds)?;
        let (theirs, ours) = (times[0], times[1]);
        let ratio = theirs / ours;
        let target = match other.target {
            Some((at, least)) if at == size => format!("  {least}, {}", verdict(ratio >= least)),
            _ => String::new(),
        };
        writeln!(out, "{:<32}{theirs:>10.2}{ours:>10.2}{ratio:>10.2}{target}", other.name)?;
    }
    Ok(())
}

/// Times the call that users make, `node memory-budget-cli.mjs`, beside Node doing nothing.
fn call_through_node(folder: &Path, input: &Path) -> Outcome<()> {
    const ROUNDS: usize = 201;
    const MOST_TIMES: f64 = 1.15;

    let mut out = io::stdout();
    let Ok(version) = Command::new("node").arg("--version").output() else {
        return Ok(writeln!(out, "Node is missing: install Node 26")?);
    };
    fs::write(input, memory_file(SMALL))?;
    fs::write(folder.join("empty.mjs"), "")?;
    let empty = Contestant::new("an empty script", "node").argument(folder.join("empty.mjs"));
    let shim = Contestant::new("the shim", "node").argument(folder.join("memory-budget-cli.mjs"));
    let times = medians(&[(&shim, input), (&empty, input)], ROUNDS)?;
    let ratio = times[0] / times[1];
    Ok(writeln!(
        out,
        "node memory-budget-cli.mjs on Node {}, {SMALL} bytes, median of {ROUNDS}: {:.1} ms, \
         {ratio:.2} x an empty script's {:.1} ms (target {MOST_TIMES} on Node 26, {})",
        String::from_utf8(version.stdout)?.trim(),
        times[0],
        times[1],
        verdict(ratio <= MOST_TIMES),
    )?)
}

fn peak_memory(ours: &Contestant, input: &Path) -> Outcome<()> {
    let timed = Contestant::new("time", "time").argument("--format=%M").argument(&ours.program);
    let Ok(run) = timed.command(input)?.output() else {
        return Ok(writeln!(io::stdout(), "GNU time is missing: apt-get install time")?);
    };
    let kibibytes: f64 = String::from_utf8(run.stderr)?.trim().parse()?;
    let ratio = kibibytes * 1024.0 / fs::metadata(input)?.len() as f64;
    let met = verdict(ratio < 2.0);
    Ok(writeln!(io::stdout(), "Peak memory: {ratio:.2} x the input (target under 2, {met})")?)
}

/// Ten times the input takes about ten times as long if the work is linear, and a hundred if it is
/// quadratic.
fn growth(ours: &Contestant, folder: &Path) -> Outcome<()> {
    let (small, large) = (folder.join("small.md"), folder.join("large.md"));
    let mut out = io::stdout();
    writeln!(
        out,
        "\n{:<32}{:>10}{:>10}{:>8}  target",
        "Repeats, median ms of 7", "100,000", "1,000,000", "growth"
    )?;
    for (name, build) in AWKWARD {
        fs::write(&small, build(100_000))?;
        fs::write(&large, build(1_000_000))?;
        let times = medians(&[(ours, &small), (ours, &large)], 7)?;
        let growth = times[1] / times[0];
        let met = verdict(growth < 15.0);
        writeln!(
            out,
            "{name:<32}{:>10.1}{:>10.1}{growth:>8.1}  under 15, {met}",
            times[0], times[1]
        )?;
    }
    Ok(())
}
