//! The command line.

use std::path::PathBuf;

use clap::Parser;

const EXAMPLES: &str = "\
Examples:
  charge-enroll                              enroll, or resume after a stop
  charge-enroll --daily-limit 70             the same, with another daily limit
  charge-enroll --assign abc123=Strelka      give one trip to another car
  charge-enroll --pause                      turn it off, and keep the settings
  charge-enroll --edit                       change the settings in your editor
  charge-enroll --from enrollment.json --yes from a script

Exit codes: 0 done, 1 refused or declined, 2 usage, 3 written, but a car will hold.";

/// Turns calendar charging on, or on again after a stop. Only the host's operator runs this, and
/// only on the owner's decision.
///
/// It says what will change and asks once. It keeps the old policy, and never commands a car.
#[derive(Debug, Parser)]
#[command(name = "charge-enroll", version, after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The config file [default: nanoclaw-charge/config.toml in the XDG config folder]
    #[arg(long, env = "CHARGE_CONFIG", value_name = "FILE")]
    pub(crate) config: Option<PathBuf>,

    /// Print the result as one line of JSON, and the summary to stderr
    #[arg(long)]
    pub(crate) json: bool,

    /// Tell each request's route, status, tries and time on stderr
    #[arg(long)]
    pub(crate) verbose: bool,

    /// The limit that the cars have on ordinary days, from 50 to 100 [default: as before]
    #[arg(long, value_name = "N", group = "source", value_parser = clap::value_parser!(u8).range(50..=100))]
    pub(crate) daily_limit: Option<u8>,

    /// With no daily limit enrolled, let whatever each car shows now become its daily limit
    #[arg(long, conflicts_with_all = ["daily_limit", "assign", "pause"])]
    pub(crate) accept_limits: bool,

    /// Give the trip with this ID, which `charge-status plan` prints, to a car. ID= takes that back
    #[arg(long, value_name = "ID=VEHICLE", group = "source", value_parser = assignment)]
    pub(crate) assign: Vec<(String, String)>,

    /// Turn calendar charging off. The next charge-enroll proposes the same settings
    #[arg(long, group = "source")]
    pub(crate) pause: bool,

    /// Take the enrollment from a file, as `charge-status draft` prints one
    #[arg(long, value_name = "FILE", group = "source")]
    pub(crate) from: Option<PathBuf>,

    /// Open the enrollment in $VISUAL or $EDITOR
    #[arg(long, group = "source")]
    pub(crate) edit: bool,

    /// Do not ask. It needs --from, so that no script enrolls a guess
    #[arg(long, requires = "from", conflicts_with_all = ["daily_limit", "edit", "assign", "pause"])]
    pub(crate) yes: bool,

    /// Go on although a car is still raised for a trip, and so will not be restored
    #[arg(long)]
    pub(crate) abandon_trip: bool,
}

/// An ID may hold `=` too, so the last one divides. A car whose name has one goes by its VIN.
fn assignment(text: &str) -> Result<(String, String), &'static str> {
    match text.rsplit_once('=').map(|(id, vehicle)| (id.trim(), vehicle.trim())) {
        Some((id, vehicle)) if !id.is_empty() => Ok((id.to_owned(), vehicle.to_owned())),
        _ => Err("give ID=VEHICLE, or ID= to take an assignment back"),
    }
}
