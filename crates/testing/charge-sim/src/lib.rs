//! A simulated household for the tests and the demo: a host folder, a loopback CONNECT + TLS
//! gateway, stateful Calendar, Maps and Tessie, and cars that charge, drive and sleep. It never
//! uses the product's reply or record types, so it cannot share their mistakes. It follows public
//! descriptions of those services, and proves nothing about a real car.

// Nothing here sees outside input, and a broken rig should stop the test that uses it.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod audit;
mod calendar;
mod call;
mod car;
mod charges;
mod drives;
mod fault;
mod host;
mod maps;
pub mod memory;
mod network;
mod reading;
mod rewind;
mod run;
mod server;
mod sim;
mod tessie;
mod world;

pub use audit::{StoreView, Unaudited, digest};
pub use calendar::{Event, Presence};
pub use car::{Car, Drive, LoggedCharge, LoggedDrive, Plug, Wiring};
pub use fault::{TunnelFault, Watcher};
pub use host::{HostFolder, enrollment, policy};
pub use maps::{HOME, Spot};
pub use network::Shared;
pub use reading::{Said, said_about};
pub use run::Run;
pub use server::Gateway;
pub use sim::Sim;
pub use world::{Act, Exchange, Rule, World};

/// The owner's chat, which is the host's main group.
pub const OWNER: &str = "tg:-1001234567890";
/// The main group's folder.
pub const FOLDER: &str = "telegram_main";
/// The gateway's token, which no output may carry.
pub const TOKEN: &str = "aoc_simulated_secret";
/// Text that a reply carries as half of an emoji, which Rust's strings cannot hold.
pub const HALF_AN_EMOJI: &str = "HALF_AN_EMOJI";
/// A word in every provider's prose, which no output may carry.
pub const PROSE: &str = "PROVIDER_PROSE";
