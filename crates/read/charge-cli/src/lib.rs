//! What `charge-poll` and `charge-status` share: the real world behind the seams, the reply
//! envelope and the exit codes. It never decides anything about a car.

mod live;
mod output;

pub use live::{Live, System, tunnel};
pub use output::{Exit, Output, say, warn};
