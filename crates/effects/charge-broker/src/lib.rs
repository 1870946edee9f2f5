//! The only code that commands a car. It never plans, and never repeats a command.
//!
//! A command cannot be taken back, and its answer can be lost. So the [`Broker`] goes in this order:
//!
//! 1. It stores the *intent*: the car's record, marked as having a command of uncertain effect.
//! 2. It stores the command's *journal*, whose name can be used only once.
//! 3. It opens the connection and, meanwhile, runs the *preflight*, which reads the limit, the
//!    fleet and the legs again. Then it passes the *fence*, which checks the right to act.
//! 4. It sends one POST. The first attempt to write to the connection is the *boundary*.
//! 5. It stores Tessie's answer, the *receipt*.
//!
//! If anything fails before the boundary, the record is marked `not_dispatched`. That mark is the
//! *witness* that nothing was sent, and lets the next poll try afresh. After the boundary there is
//! no such way back.

mod boundary;
mod broker;

pub use boundary::Answer;
pub use broker::{Broker, Dispatch};
