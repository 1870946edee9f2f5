//! Reads a drive log from CSV.

use std::io::Read;
use std::time::Duration;

use energy_estimate::chrono::{NaiveDateTime, NaiveTime};
use energy_estimate::{Celsius, DateTime, Drive, Km, Kwh, NaiveDate, Utc};

/// The columns that a log must have, in any order. Other columns are ignored.
const COLUMNS: [&str; 5] =
    ["started_at", "duration_min", "distance_km", "energy_kwh", "outside_temp_c"];

/// Reads every row that is not blank, or says which line is wrong and how to write it.
pub(crate) fn read(csv: impl Read) -> Result<Vec<Drive>, String> {
    let mut reader = csv::ReaderBuilder::new().trim(csv::Trim::All).flexible(true).from_reader(csv);
    let unreadable = |error| format!("{error}; save the log as comma-separated UTF-8");
    let header = reader.headers().map_err(unreadable)?.clone();
    let mut positions = [0; COLUMNS.len()];
    for (position, column) in positions.iter_mut().zip(COLUMNS) {
        *position = position_of(column, &header)?;
    }
    let mut drives = Vec::new();
    for record in reader.records() {
        let record = record.map_err(unreadable)?;
        if record.iter().all(str::is_empty) {
            continue;
        }
        let row = if record.len() == header.len() {
            drive(positions.map(|position| &record[position]))
        } else {
            Err(format!("it has {} cells; give it the header's {}", record.len(), header.len()))
        };
        drives.push(row.map_err(|problem| match record.position() {
            Some(position) => format!("line {}: {problem}", position.line()),
            None => problem,
        })?);
    }
    Ok(drives)
}

fn position_of(column: &str, header: &csv::StringRecord) -> Result<usize, String> {
    let mut matches =
        header.iter().enumerate().filter(|(_, name)| name.eq_ignore_ascii_case(column));
    match (matches.next(), matches.next()) {
        (Some((position, _)), None) => Ok(position),
        _ => Err(format!(
            "the first line must name the column {column} once, with commas between columns: {}",
            COLUMNS.join(",")
        )),
    }
}

fn drive([start, minutes, km, kwh, celsius]: [&str; 5]) -> Result<Drive, String> {
    let duration = |minutes: f64| {
        Duration::try_from_secs_f64(minutes * 60.0)
            .map_err(|_| format!("duration_min is {minutes}; leave it empty if it is unknown"))
    };
    Ok(Drive {
        started_at: local_time(start)?,
        duration: optional_number("duration_min", minutes)?.map(duration).transpose()?,
        distance: Km(number("distance_km", km)?),
        energy: Kwh(number("energy_kwh", kwh)?),
        outside: optional_number("outside_temp_c", celsius)?.map(Celsius),
    })
}

fn number(column: &str, cell: &str) -> Result<f64, String> {
    let finite = cell.parse().ok().filter(|number: &f64| number.is_finite());
    finite.ok_or_else(|| format!("{column} is {cell:?}; write a plain number, such as 1234.5"))
}

fn optional_number(column: &str, cell: &str) -> Result<Option<f64>, String> {
    if cell.is_empty() { Ok(None) } else { number(column, cell).map(Some) }
}

/// The time on the driver's own clock, labelled as UTC, so that a drive falls on the date written.
fn local_time(cell: &str) -> Result<DateTime<Utc>, String> {
    let iso = cell.replacen(' ', "T", 1);
    let parsed = DateTime::parse_from_rfc3339(&iso)
        .map(|time| time.naive_local())
        .or_else(|_| iso.parse::<NaiveDateTime>())
        .or_else(|_| NaiveDateTime::parse_from_str(&iso, "%Y-%m-%dT%H:%M"))
        .or_else(|_| iso.parse::<NaiveDate>().map(|date| date.and_time(NaiveTime::MIN)));
    // The parser would read 01-02-24 as a day in the year 1.
    let starts_with_year = cell.find('-') == Some(4);
    match parsed {
        Ok(time) if starts_with_year => Ok(time.and_utc()),
        _ => Err(format!("started_at is {cell:?}; write it as 2027-01-31 or 2027-01-31 08:15")),
    }
}
