//! The cars that the policy admits from the live inventory.

use std::collections::BTreeSet;

use charge_types::{Code, FleetEntry, Refusal, Result, Vin, text};

use crate::policy::Selection;
use crate::{Enrollment, Policy};

/// A car and the name that it goes by.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Vehicle {
    /// The car.
    pub vin: Vin,
    /// Its alias, which is outside text.
    pub alias: String,
}

/// The admitted cars.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fleet(Vec<Vehicle>);

impl Policy {
    /// Admits cars from Tessie's inventory.
    pub fn admit(&self, inventory: &[FleetEntry]) -> Fleet {
        let live = inventory.iter();
        let cars = match &self.selection {
            Selection::Explicit(listed) => live
                .filter_map(|entry| {
                    let car = listed.iter().find(|car| car.vin == entry.vin)?;
                    let allowed = car.shared || entry.access.as_deref() == Some("OWNER");
                    allowed.then(|| Vehicle { vin: car.vin.clone(), alias: car.alias.clone() })
                })
                .collect(),
            Selection::NonArchived => by_display_name(
                live.filter(|entry| matches!(entry.access.as_deref(), Some("OWNER" | "DRIVER"))),
            ),
        };
        Fleet(cars)
    }

    /// The name of a car when the inventory is not at hand or no longer admits it.
    pub fn offline_name(&self, vin: &Vin) -> Vehicle {
        let listed = match &self.selection {
            Selection::Explicit(listed) => listed.iter().find(|car| car.vin == *vin),
            Selection::NonArchived => None,
        };
        Vehicle {
            vin: vin.clone(),
            alias: listed.map_or_else(|| unnamed(vin), |car| car.alias.clone()),
        }
    }
}

fn unnamed(vin: &Vin) -> String {
    format!("Vehicle {vin}")
}

fn by_display_name<'a>(entries: impl Iterator<Item = &'a FleetEntry>) -> Vec<Vehicle> {
    let name = |entry: &FleetEntry| {
        entry.name.as_deref().map(text::collapse).filter(|name| !name.is_empty())
    };
    let named: Vec<_> = entries
        .map(|entry| (&entry.vin, name(entry).unwrap_or_else(|| unnamed(&entry.vin))))
        .collect();
    let is_shared = |name: &str| named.iter().filter(|(_, other)| other == name).count() > 1;
    let vehicle = |(vin, name): &(&Vin, String)| Vehicle {
        vin: (*vin).clone(),
        alias: if is_shared(name) { format!("{name} ({vin})") } else { name.clone() },
    };
    named.iter().map(vehicle).collect()
}

impl Fleet {
    /// The cars, in the inventory's order.
    pub fn cars(&self) -> &[Vehicle] {
        &self.0
    }

    /// The admitted car with this VIN.
    pub fn get(&self, vin: &Vin) -> Option<&Vehicle> {
        self.0.iter().find(|car| car.vin == *vin)
    }

    /// The one car whose alias or VIN is exactly the selector. A selector that fits two fits none.
    pub fn select(&self, selector: &str) -> Option<&Vehicle> {
        let mut found =
            self.0.iter().filter(|car| car.alias == selector || car.vin.as_str() == selector);
        found.next().filter(|_| found.next().is_none())
    }

    /// The cars that an enrollment names, in the fleet's order.
    pub fn named_by(&self, enrollment: &Enrollment) -> Vec<&Vehicle> {
        let selectors: BTreeSet<_> = enrollment.selectors().map(|(_, selector)| selector).collect();
        let named: BTreeSet<_> = selectors
            .into_iter()
            .filter_map(|selector| Some(&self.select(selector)?.vin))
            .collect();
        self.0.iter().filter(|car| named.contains(&car.vin)).collect()
    }

    /// A refusal for each of an enrollment's selectors that names no admitted car.
    pub fn unknown_selectors(&self, enrollment: &Enrollment) -> Vec<Refusal> {
        let selectors: BTreeSet<_> = enrollment.selectors().collect();
        let unknown = selectors.into_iter().filter(|(_, selector)| self.select(selector).is_none());
        let refuse = |(field, selector)| {
            let admitted = self.names();
            Code::VehicleNotAdmitted.at(format_args!(
                "charge_automation.{field} names \"{selector}\"; admitted: {admitted}"
            ))
        };
        unknown.map(refuse).collect()
    }

    /// As [`Fleet::select`], with a refusal whose detail lists the admitted cars.
    pub fn require(&self, selector: &str) -> Result<&Vehicle> {
        self.select(selector)
            .ok_or_else(|| Code::VehicleNotAdmitted.at(format_args!("admitted: {}", self.names())))
    }

    /// The only car, or a refusal whose detail says to choose one.
    pub fn only_car(&self) -> Result<&Vehicle> {
        match self.cars() {
            [car] => Ok(car),
            _ => Err(Code::VehicleNotAdmitted
                .at(format_args!("there is no default, so name one of: {}", self.names()))),
        }
    }

    fn names(&self) -> String {
        let names: Vec<_> =
            self.0.iter().map(|car| format!("\"{}\" or {}", car.alias, car.vin)).collect();
        if names.is_empty() { "none".to_owned() } else { names.join(", ") }
    }
}
