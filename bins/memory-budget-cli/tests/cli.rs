//! The executable, run from a folder of its own.
#![cfg(test)]

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tempfile::TempDir;

const POLICY: &str = "\u{feff}{\"schema_version\": 1, \"budget\": 40, \"section_max_chars\": 20,\r
    \"max_source_bytes\": 1000, \"exempt_headings\": [\"Rules\"]}";

struct Installed(TempDir);

#[derive(Debug, PartialEq)]
struct Run {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Installed {
    fn new() -> Self {
        let installed = Self(TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap());
        // A copy could still be open for writing in another test's child, and refuse to run.
        fs::hard_link(env!("CARGO_BIN_EXE_memory-budget-cli"), installed.executable()).unwrap();
        fs::write(installed.policy(), POLICY).unwrap();
        installed
    }

    fn executable(&self) -> PathBuf {
        self.0.path().join("memory-budget-cli")
    }

    fn policy(&self) -> PathBuf {
        self.0.path().join("memory-budget-policy.json")
    }

    fn command(&self) -> Command {
        Command::new(self.executable())
    }

    fn run(&self, arguments: &[&str], input: impl AsRef<[u8]>) -> Run {
        run(self.command().args(arguments).stdin(file_of(input.as_ref())))
    }
}

fn file_of(bytes: &[u8]) -> File {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(bytes).unwrap();
    file.rewind().unwrap();
    file
}

fn run(command: &mut Command) -> Run {
    let output = command.output().unwrap();
    Run {
        code: output.status.code().unwrap(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

#[track_caller]
fn assert_refused(run: &Run, cause: &str) {
    assert_eq!((run.code, run.stdout.as_str()), (1, ""));
    assert!(run.stderr.contains(cause) && !run.stderr.contains("secret"), "{}", run.stderr);
}

#[test]
fn no_arguments_print_exactly_schema_one() {
    let run = Installed::new().run(&[], "\u{feff}## Rules\r\nsecret\r\n## \"Я\"\r\n🚗");
    assert_eq!((run.code, run.stderr.as_str(), run.stdout.lines().count()), (0, "", 1));
    let expected = json!({
        "schema_version": 1,
        "policy_schema_version": 1,
        "policy_sha256": hex::encode(Sha256::digest(POLICY)),
        "total_chars": 28,
        "counted_chars": 10,
        "budget": 40,
        "section_max_chars": 20,
        "exempt_sections": [{"heading": "Rules", "chars": 18}],
        "sections": [
            {"heading": "Rules", "chars": 18, "body_chars": 8, "exempt": true},
            {"heading": "\"Я\"", "chars": 9, "body_chars": 1, "exempt": false},
        ],
    });
    assert_eq!(serde_json::from_str::<Value>(&run.stdout).unwrap(), expected);
}

#[test]
fn bad_input_is_refused_in_every_mode() {
    let installed = Installed::new();
    let utf16: Vec<u8> = "\u{feff}# secret".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for mode in [&[][..], &["--report"], &["--check"]] {
        assert_refused(&installed.run(mode, &utf16), "save it as UTF-8");
        assert_refused(&installed.run(mode, b"# secret\xd1"), "UTF-8 at byte offset 8");
        assert_refused(&installed.run(mode, "secret".repeat(200)), "max_source_bytes (1000)");
    }
    let folder = File::open(installed.0.path()).unwrap();
    assert_refused(&run(installed.command().stdin(folder)), "cannot read standard input");
}

#[test]
fn reading_stops_one_byte_past_the_limit() {
    let installed = Installed::new();
    assert_eq!(installed.run(&[], [b'a'; 1000]).code, 0);
    let mut file = file_of(&[b'a'; 100_000]);
    assert_refused(&run(installed.command().stdin(file.try_clone().unwrap())), "larger");
    assert_eq!(file.stream_position().unwrap(), 1001);
    assert_refused(&run(installed.command().stdin(File::open("/dev/zero").unwrap())), "larger");
}

#[test]
fn a_large_input_arrives_whole_through_a_pipe() {
    let installed = Installed::new();
    fs::write(installed.policy(), POLICY.replace("1000", "3000000")).unwrap();
    let (reader, mut writer) = io::pipe().unwrap();
    let feeder = std::thread::spawn(move || writer.write_all("я".repeat(1_500_000).as_bytes()));
    assert!(run(installed.command().stdin(reader)).stdout.contains(r#""total_chars":1500000,"#));
    feeder.join().unwrap().unwrap();
}

#[test]
fn a_closed_pipe_is_a_failure_and_no_panic() {
    let installed = Installed::new();
    for mode in [&[][..], &["--report"], &["--check"]] {
        let (_, mut output) = io::pipe().unwrap();
        // Another test's child may hold the reading end for a moment.
        while output.write_all(b"x").is_ok() {}
        let input = file_of(&[b'a'; 50]);
        let run = run(installed.command().args(mode).stdin(input).stdout(output));
        assert_refused(&run, "cannot write standard output");
    }
}

#[test]
fn an_unsupported_policy_is_refused() {
    let installed = Installed::new();
    for (policy, cause) in [
        (POLICY.replace(": 1,", ": 2,"), "schema_version must be 1"),
        (POLICY.replace("40", "\"secret\""), "budget must be an integer"),
        (POLICY.to_owned() + &" ".repeat(1 << 20), "larger than 1 MiB"),
    ] {
        fs::write(installed.policy(), policy).unwrap();
        assert_refused(&installed.run(&[], ""), cause);
    }
}

#[test]
fn the_missing_policy_message_leads_to_a_working_one() {
    let installed = Installed::new();
    fs::remove_file(installed.policy()).unwrap();
    assert_refused(&installed.run(&[], ""), "--print-default-policy");
    fs::write(installed.policy(), installed.run(&["--print-default-policy"], "").stdout).unwrap();
    assert!(installed.run(&[], "# Active Rules").stdout.contains(r#""counted_chars":0,"#));
}

#[test]
fn a_link_or_working_folder_chooses_no_policy() {
    let (real, other) = (Installed::new(), Installed::new());
    fs::write(other.policy(), POLICY.replace("40", "99")).unwrap();
    let link = other.0.path().join("link");
    std::os::unix::fs::symlink(real.executable(), &link).unwrap();
    let run = run(Command::new(link).current_dir(other.0.path()).stdin(Stdio::null()));
    assert!(run.stdout.contains(r#""budget":40,"#));
}

#[test]
fn help_version_and_wrong_arguments() {
    let installed = Installed::new();
    assert!(installed.run(&["--help"], "").stdout.contains("--report < MEMORY.md"));
    let version = concat!("memory-budget-cli ", env!("CARGO_PKG_VERSION"), "\n");
    assert_eq!(installed.run(&["--version"], "").stdout, version);
    for wrong in [&["--policy", "other.json"][..], &["MEMORY.md"], &["--check", "--report"]] {
        let run = installed.run(wrong, "");
        assert_eq!((run.code, run.stdout.as_str()), (2, ""));
    }
}

#[test]
fn a_file_name_is_answered_with_the_redirection() {
    let installed = Installed::new();
    for arguments in [&["MEMORY.md"][..], &["--report", "notes/MEMORY.md"]] {
        assert!(installed.run(arguments, "").stderr.contains("memory-budget-cli < MEMORY.md"));
    }
    assert!(installed.run(&["--reprot"], "").stderr.contains("'--report'"));
}

#[test]
fn a_long_paragraph_above_a_rule_is_never_printed() {
    let installed = Installed::new();
    fs::write(installed.policy(), POLICY.replace("1000", "9000")).unwrap();
    for mode in [&[][..], &["--report"], &["--check"]] {
        let stdout = installed.run(mode, "secret\n".repeat(600) + "---\n").stdout;
        assert!(stdout.contains("(long heading)") && !stdout.contains("secret"), "{stdout}");
    }
}

fn over_budget() -> String {
    let [rules, large] = [60, 25].map(|length| "x".repeat(length));
    format!("intro\n# Rules\n{rules}\n# A long heading and no body\n# \x1b[2J\u{202e}\n{large}\n")
}

#[test]
fn the_report_ranks_sections_and_spells_out_control_characters() {
    let digest = hex::encode(Sha256::digest(format!("# Rules\n{}\n", "x".repeat(60))));
    let expected = r"69 of 40 characters (Unicode scalar values) used: 29 over budget.
The file has 138 in all: 69 exempt, 6 outside any section.
SHA-256 of the exempt text: DIGEST

Characters  Of budget  Over 20      Lines       Section
        69     exempt               2-3         #1 Rules
        34      85.0%  by 14        5-6         #3 \u{1b}[2J\u{202e}
        29      72.5%  by 9         4-4         #2 A long heading and no body

Moving sections is not enough: no diet can reach the budget. With 200 characters kept for each lesson and link, at least 69 would stay.
Merge or remove sections, shorten the text outside them, or have the operator raise the budget.
".replace("DIGEST", &digest);
    assert_eq!(Installed::new().run(&["--report"], over_budget()).stdout, expected);
}

#[test]
fn check_is_silent_up_to_the_budget_and_then_names_the_fewest_moves() {
    let installed = Installed::new();
    let silent = Run { code: 0, stdout: String::new(), stderr: String::new() };
    assert_eq!(installed.run(&["--check"], "я".repeat(40)), silent);
    assert_eq!(installed.run(&["--check"], "я".repeat(41)).code, 3);

    fs::write(installed.policy(), POLICY.replace("40", "500").replace("20", "300")).unwrap();
    let source = format!("# a\n{}\n\nb\n=\n{}\n# c\n12345\n", "x".repeat(250), "x".repeat(400));
    let expected = "671 of 500 characters (Unicode scalar values) used: 171 over budget.
Over section_max_chars (300) by 105: #2 b
Move the text of 1 section to fit. With 200 characters for each lesson and link, 470 will stay:
      Text  Lines       Keep lines  Section
       401  4-6         4-5         #2 b
";
    assert_eq!(
        installed.run(&["--check"], source),
        Run { code: 3, stdout: expected.into(), ..silent }
    );
}

#[test]
fn verify_install_fails_for_the_user_who_installed() {
    let installed = Installed::new();
    fs::write(installed.0.path().join("memory-budget-cli.mjs"), "").unwrap();
    let is_root = rustix::process::geteuid().is_root();
    let cause = if is_root { "must not be root" } else { "is owned by this user" };
    assert_refused(&installed.run(&["--verify-install"], ""), cause);
}

#[test]
fn a_swallowed_exempt_heading_is_named_and_its_section_is_never_to_be_moved() {
    let installed = Installed::new();
    fs::write(installed.policy(), POLICY.replace(": 40,", ": 700,").replace(": 20,", ": 900,"))
        .unwrap();
    let [rules, outage] = ["r".repeat(420), "o".repeat(380)];
    let memory = format!("## Notes\n\n<agent-memory>\n## Rules\n{rules}\n\n## Outage\n{outage}\n");
    let check = installed.run(&["--check"], &memory);
    assert_eq!(check.code, 3);
    insta::assert_snapshot!(check.stdout, @r"
    847 of 700 characters (Unicode scalar values) used: 147 over budget.
    Line 4 looks like an exempt heading, but is part of the HTML block that starts on line 3. End that block, and leave a blank line, above it. Until then, do not move the section that holds it.
    Move the text of 1 section to fit. With 200 characters for each lesson and link, 666 will stay:
          Text  Lines       Keep lines  Section
           381  7-8         7-7         #2 Outage
    ");
    let advice = check.stdout.split_once('\n').unwrap().1;
    assert!(installed.run(&["--report"], &memory).stdout.ends_with(advice));
    let counts: Value = serde_json::from_str(&installed.run(&[], &memory).stdout).unwrap();
    assert_eq!(json!([counts["counted_chars"], counts["exempt_sections"]]), json!([847, []]));
}
