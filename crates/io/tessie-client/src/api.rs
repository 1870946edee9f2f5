//! What Tessie's routes have in common.

use charge_types::{Code, Timestamp};
use chrono::DateTime;
use gateway::{List, Loose, Read, Reply};
use serde::Deserialize;
use serde::de::DeserializeOwned;

/// Where Tessie's API lives.
pub const BASE: &str = "https://api.tessie.com";

pub(crate) fn url(path: &str, query: &[(&str, &str)]) -> String {
    gateway::url(&format!("{BASE}/{path}"), query)
}

/// A read whose reply is one object. When `understand` gives `None`, the reply is unusable.
pub(crate) fn read_object<Body: DeserializeOwned, T: Send + 'static>(
    url: String,
    understand: impl Fn(Body) -> Option<T> + Sync + 'static,
) -> Read<T> {
    Read::new(url, move |reply| reply.ok().and_then(&understand).ok_or(Code::TessieUnavailable))
}

/// The `results` of a 200 reply, if it has that field.
pub(crate) fn results(reply: &Reply) -> Result<Option<List<'_>>, Code> {
    #[derive(Deserialize)]
    struct Body<'a> {
        #[serde(borrow)]
        results: Option<List<'a>>,
    }
    Ok(reply.ok::<Body<'_>>().ok_or(Code::TessieUnavailable)?.results)
}

/// Visits each row of a list, and passes over whatever is no row.
pub(crate) fn for_each_row<Row: DeserializeOwned>(
    list: List<'_>,
    mut visit: impl FnMut(Row),
) -> Result<(), Code> {
    let is_array = list.for_each(|item| item.read().get().into_iter().for_each(&mut visit));
    is_array.ok_or(Code::TessieUnavailable)
}

/// Only the timestamps of a state's sections count in milliseconds.
pub(crate) fn millis(field: Loose<f64>) -> Option<Timestamp> {
    DateTime::from_timestamp_millis(field.get()? as i64)
}

pub(crate) fn seconds(field: Loose<f64>) -> Option<Timestamp> {
    DateTime::from_timestamp_millis((field.get()? * 1000.0) as i64)
}
