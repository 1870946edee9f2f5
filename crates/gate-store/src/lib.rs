//! The host's private `tessie-authority` directory: its rules, its lock, the complete inventory
//! of gates, and durable conditional writes. It never creates or repairs the directory, and
//! never knows the network.

mod disk;
mod inventory;
mod private_dir;
mod store;
mod writer;

pub use disk::{Disk, Lock, Placement};
pub use inventory::{Binding, Gates, Scan};
pub use private_dir::PrivateDir;
pub use store::{Store, Stored};
pub use writer::{Staged, Writer};
