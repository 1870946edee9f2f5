use std::time::Duration;

use energy_estimate::*;

use crate::support::*;

const TWO_HOURS: Duration = Duration::from_secs(7200);

fn state(level: f64, supply: Supply, fallback: Option<f64>) -> ChargeState {
    let fallback_power = fallback.map(Kw);
    ChargeState { level: Percent(level), limit: Percent(80.0), supply, fallback_power }
}

fn charging(kw: Option<f64>) -> Supply {
    Supply::Charging { power: kw.map(Kw) }
}

#[test]
fn the_departure_charge_follows_the_supply() {
    for (state, expected) in [
        (state(40.0, Supply::Unplugged, Some(7.0)), Some(40.0)),
        (state(40.0, Supply::Complete, Some(7.0)), Some(40.0)),
        (state(40.0, Supply::Unknown, Some(7.0)), None),
        (state(40.0, charging(Some(10.0)), Some(7.0)), Some(58.0)),
        (state(40.0, charging(Some(0.0)), Some(7.0)), Some(54.0)),
        (state(40.0, charging(None), Some(7.0)), Some(54.0)),
        (state(40.0, charging(None), None), None),
        (state(75.0, charging(Some(10.0)), None), Some(80.0)),
        (state(90.0, charging(Some(10.0)), None), Some(90.0)),
    ] {
        assert_eq!(state.after(TWO_HOURS, Kwh(100.0)), Ok(expected.map(Percent)), "{state:?}");
    }
}

#[test]
fn bad_numbers_are_named() {
    let error = |state: ChargeState, kwh| state.after(TWO_HOURS, Kwh(kwh)).unwrap_err();
    let parked = state(40.0, Supply::Unplugged, None);
    for bad in [f64::NAN, f64::INFINITY, -1.0, 1e4] {
        assert_eq!(
            error(ChargeState { level: Percent(bad), ..parked }, 75.0),
            Error::InvalidCharge
        );
        assert_eq!(
            error(ChargeState { limit: Percent(bad), ..parked }, 75.0),
            Error::InvalidCharge
        );
        assert_eq!(error(state(40.0, charging(Some(bad)), None), 75.0), Error::InvalidPower);
        assert_eq!(error(state(40.0, charging(None), Some(bad)), 75.0), Error::InvalidPower);
        assert_eq!(error(parked, bad), Error::InvalidCapacity);
    }
}

#[test]
fn stops_start_from_the_departure_charge_or_else_the_level() {
    let estimate = |supply, hours| {
        let (charge, departure) = (state(40.0, supply, None), now() + TimeDelta::hours(hours));
        car()
            .estimate(&trip(300.0), Allowances::default(), &charge, departure)
            .map(|estimate| (estimate.departure, estimate.stops))
    };
    assert_eq!(estimate(charging(Some(10.0)), 10), Ok((Some(Percent(80.0)), 0)));
    assert_eq!(estimate(charging(Some(10.0)), 0), Ok((Some(Percent(40.0)), 1)));
    assert_eq!(estimate(Supply::Unknown, 10), Ok((None, 1)));
    assert_eq!(estimate(Supply::Unknown, -1), Err(Error::DepartureOutOfRange));
}

#[test]
fn a_departure_is_from_five_minutes_ago_to_fourteen_days_ahead() {
    let (earliest, latest) = (now() - TimeDelta::minutes(5), days_ago(-14));
    assert_eq!(check_departure(now(), earliest), Ok(()));
    assert_eq!(check_departure(now(), latest), Ok(()));
    let second = TimeDelta::seconds(1);
    for departure in [earliest - second, latest + second, DateTime::<Utc>::MAX_UTC] {
        assert_eq!(check_departure(now(), departure), Err(Error::DepartureOutOfRange));
    }
}

#[test]
fn volts_and_amps_refine_the_power_only_when_they_agree_with_it() {
    for (rounded, volts, amps, phases, expected) in [
        (1.0, Some(120.0), Some(12.0), Some(1), 1.44),
        (2.0, Some(230.0), Some(7.0), None, 1.61),
        (0.0, Some(100.0), Some(4.0), Some(1), 0.4),
        (11.0, Some(230.0), Some(16.0), Some(3), 11.04),
        (11.0, Some(230.0), Some(16.0), Some(2), 11.04),
        (7.0, Some(230.0), Some(16.0), Some(2), 7.36),
        (1.0, Some(200.0), Some(3.0), Some(2), 0.6),
        (11.0, Some(230.0), Some(16.0), None, 11.0),
        (7.0, Some(230.0), Some(16.0), Some(1), 7.0),
        (150.0, Some(2.0), Some(0.0), None, 150.0),
        (0.0, Some(2.0), Some(1.0), None, 0.0),
        (0.0, Some(230.0), Some(-1.0), None, 0.0),
        (1.0, None, Some(12.0), None, 1.0),
        (1.0, Some(f64::NAN), Some(12.0), None, 1.0),
    ] {
        let reading = ChargerReading { rounded_power: Kw(rounded), volts, amps, phases };
        assert_eq!(reading.power(), Kw(expected), "{reading:?}");
    }
}
