use energy_estimate::*;

use crate::support::*;

#[test]
fn miles_convert() {
    assert_near(Km::from_miles(100.0).0, 160.9344);
}

#[test]
fn units_add_and_print() {
    let mut total: Km = [Km(1.0), Km(2.5)].iter().sum();
    total += Km(7.0);
    total -= Km(0.5);
    assert_eq!(total * 2.0 - Km(5.0), Km(15.0));
    assert_eq!(format!("{:>6.1}", total * KwhPerKm(0.2)), "   2.0 kWh");
    assert_eq!(std::iter::empty::<Kwh>().sum::<Kwh>().to_string(), "0 kWh");
}
