//! What Maps has answered, and what it has yet to be asked.

use std::collections::HashMap;

use charge_types::{Code, Place, Road};

/// Two places that are no farther apart than this by road are one, written in two ways.
pub(super) const SAME_PLACE_KM: f64 = 2.0;
/// Anybody would drive this far. A longer way may be a train or a flight.
pub(super) const NEARBY_KM: f64 = 50.0;

/// An origin and a destination.
pub type Pair = (Place, Place);
/// What Maps has answered in this poll.
pub type Roads = HashMap<Pair, Result<Road, Code>>;

/// What Maps must still be asked about an itinerary.
#[derive(Debug, Default)]
pub struct Questions {
    /// Without these, it is not known which of today's and tomorrow's legs count.
    pub to_follow: Vec<Pair>,
    /// These give the lengths of that driving.
    pub to_measure: Vec<Pair>,
    /// These concern only what comes after tomorrow's legs, and so decide no command.
    pub about_later: Vec<Pair>,
}

/// Why a road is not known.
pub(super) enum Unknown {
    /// Maps has not been asked about these pairs yet.
    Ask(Vec<Pair>),
    /// Maps failed.
    Failed(Code),
}

pub(super) fn road(roads: &Roads, from: &Place, to: &Place) -> Result<Road, Unknown> {
    let pair = (from.clone(), to.clone());
    match roads.get(&pair) {
        Some(answer) => answer.map_err(Unknown::Failed),
        None if from == to => Ok(Road::Found { km: 0.0, duration: None }),
        None => Err(Unknown::Ask(vec![pair])),
    }
}

/// Asks for all of these in one batch, if any is missing.
pub(super) fn require_all(roads: &Roads, pairs: Vec<Pair>) -> Result<(), Unknown> {
    if pairs.iter().all(|pair| roads.contains_key(pair)) {
        Ok(())
    } else {
        Err(Unknown::Ask(pairs))
    }
}

pub(super) fn is_within(road: Road, most_km: f64) -> bool {
    matches!(road, Road::Found { km, .. } if km <= most_km)
}
