//! The *store*: the host's private `tessie-authority` directory, which holds the policy and every
//! charging record. This crate checks that the directory and its files are private, reads records,
//! and writes them so that a crash leaves either the old bytes or the new. It never creates or
//! repairs the directory, and never uses the network.
//!
//! A [`Store`] can only read. Writing needs a [`Writer`], which holds the directory's lock and is
//! built from a [`WriteDisk`]. The *gates* are the charge and notice records; [`Store::read_all_gates`]
//! reads them all.

mod disk;
mod inventory;
mod private_dir;
mod store;
mod writable_dir;
mod writer;

pub use disk::{Lock, Placement, ReadDisk, WriteDisk};
pub use inventory::{Binding, Gates, Scan};
pub use private_dir::PrivateDir;
pub use store::{KEPT_POLICY_PREFIX, POLICY_FILE, Store, Stored};
pub use writable_dir::WritableDir;
pub use writer::{Staged, Writer};
