//! Reads a drive log from CSV.

use std::io::Read;
use std::time::Duration;

use energy_estimate::chrono::{NaiveDateTime, NaiveTime};
use energy_estimate::{
    Celsius, DateTime, Drive, DriveLevels, Km, Kwh, NaiveDate, Percent, TimeDelta, Utc,
};

/// The columns that a log must have, in any order. Other columns are ignored.
const COLUMNS: [&str; 5] =
    ["started_at", "duration_min", "distance_km", "energy_kwh", "outside_temp_c"];

/// The battery at each end of a drive. A log with one row a drive may have both, or neither.
const LEVEL_COLUMNS: [&str; 2] = ["start_percent", "end_percent"];

/// A log's rows.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Log {
    pub(crate) drives: Vec<Drive>,
    /// Empty for a log without the battery's columns.
    pub(crate) levels: Vec<DriveLevels>,
}

/// Reads every row that is not blank, or says which line is wrong and how to write it.
pub(crate) fn read(csv: impl Read) -> Result<Log, String> {
    let mut reader = csv::ReaderBuilder::new().trim(csv::Trim::All).flexible(true).from_reader(csv);
    let unreadable = |error| format!("{error}; save the log as comma-separated UTF-8");
    let header = reader.headers().map_err(unreadable)?.clone();
    let mut positions = [0; COLUMNS.len()];
    for (position, column) in positions.iter_mut().zip(COLUMNS) {
        *position = position_of(column, &header)?;
    }
    let is_named = |column: &&str| header.iter().any(|name| name.eq_ignore_ascii_case(column));
    let level_positions = if LEVEL_COLUMNS.iter().any(is_named) {
        Some([position_of(LEVEL_COLUMNS[0], &header)?, position_of(LEVEL_COLUMNS[1], &header)?])
    } else {
        None
    };
    let mut log = Log::default();
    for record in reader.records() {
        let record = record.map_err(unreadable)?;
        if record.iter().all(str::is_empty) {
            continue;
        }
        let row = if record.len() == header.len() {
            let cell = |position| &record[position];
            log.add(positions.map(cell), level_positions.map(|positions| positions.map(cell)))
        } else {
            Err(format!("it has {} cells; give it the header's {}", record.len(), header.len()))
        };
        row.map_err(|problem| match record.position() {
            Some(position) => format!("line {}: {problem}", position.line()),
            None => problem,
        })?;
    }
    Ok(log)
}

impl Log {
    fn add(&mut self, cells: [&str; 5], levels: Option<[&str; 2]>) -> Result<(), String> {
        let drive = drive(cells)?;
        if let Some([start, end]) = levels {
            let length = drive.duration.and_then(|duration| TimeDelta::from_std(duration).ok());
            let ended_at = length.and_then(|length| drive.started_at.checked_add_signed(length));
            self.levels.push(DriveLevels {
                started_at: drive.started_at,
                ended_at: ended_at.unwrap_or(drive.started_at),
                at_start: optional_number(LEVEL_COLUMNS[0], start)?.map(Percent),
                at_end: optional_number(LEVEL_COLUMNS[1], end)?.map(Percent),
            });
        }
        self.drives.push(drive);
        Ok(())
    }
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
