//! Finding and reading the config file.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use charge_sim::{Run, Sim};

use crate::{POLL, run};

#[test]
fn the_flag_wins_over_the_variable_and_that_over_the_xdg_folder() {
    let sim = Sim::serve(12);
    let xdg = sim.host.0.join("xdg");
    fs::create_dir_all(xdg.join("nanoclaw-charge")).unwrap();
    fs::copy(sim.config(), xdg.join("nanoclaw-charge/config.toml")).unwrap();
    let poll = || {
        let mut command = Command::new(POLL);
        command.env_clear().env("XDG_CONFIG_HOME", &xdg);
        command
    };
    assert_eq!(Run::of(&mut poll(), b"").code, Some(0));
    assert!(
        Run::of(poll().env("CHARGE_CONFIG", "/missing"), b"").err.starts_with("config_unreadable")
    );
    assert_eq!(
        Run::of(poll().env("CHARGE_CONFIG", "/missing").arg("--config").arg(sim.config()), b"")
            .code,
        Some(0)
    );
}

#[test]
fn a_config_that_others_can_read_is_refused() {
    let sim = Sim::serve(12);
    fs::set_permissions(sim.config(), Permissions::from_mode(0o640)).unwrap();
    assert!(run(&sim, &[]).err.starts_with("config_exposed"));
}

#[test]
fn a_config_as_people_type_it_works_or_names_the_cause() {
    let sim = Sim::serve(12);
    let (clean, root) =
        (fs::read_to_string(sim.config()).unwrap(), format!("{}/", sim.host.0.display()));
    let utf16 = |text: &str| {
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()
    };
    for (bytes, cause) in [
        (
            format!("\u{feff}{}", clean.replace('\n', "  # note\r\n").replace(" = ", "\t="))
                .into_bytes(),
            "",
        ),
        (clean.replace(&root, "").replace("\"data\"", "'data/'").into(), ""),
        (utf16(&clean), "not UTF-8; save it as UTF-8"),
        (clean.replace("\"http", "http").into(), "line 3: "),
        (clean.replace("\"\n", "\",\n").into(), "line 1: "),
        (clean.replace("data_dir", "datadir").into(), "datadir: is not one of"),
        (clean.replace("gateway_ca", "#").into(), "gateway_ca: is required"),
        (clean.replace(&root, "~/").into(), "data_dir: must be spelled out"),
        (clean.replace("http://", "socks5://").into(), "gateway_url: must look like"),
        (
            clean.replace("ca.pem", "config.toml").into(),
            "gateway_ca: must name a file of PEM certificates",
        ),
    ] {
        fs::write(sim.config(), bytes).unwrap();
        let run = run(&sim, &[]);
        assert!(
            run.err.contains(cause) && run.code == Some(i32::from(!cause.is_empty())),
            "{cause}: {run:?}"
        );
    }
}
