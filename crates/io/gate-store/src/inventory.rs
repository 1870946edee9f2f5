//! The complete inventory of gates. One gate that cannot be trusted refuses them all.

use std::num::NonZero;
use std::thread;

use charge_types::{Code, Day, Digest, HomeZone, Refusal, Result, limits};
use gate_records::{ChargeRecord, NoticePhase, NoticeRecord, Record};

use crate::{Store, Stored};

/// Below this many files for each, another thread costs more than it saves.
const FILES_PER_THREAD: usize = 256;

/// Each thread reserves address space, which may be limited.
const MOST_THREADS: usize = 4;

/// The owner and zone that every gate must be bound to.
#[derive(Clone, Copy, Debug)]
pub struct Binding<'a> {
    /// The owner's chat.
    pub owner_chat: &'a str,
    /// The home zone.
    pub home: HomeZone,
}

/// Every gate in the store.
#[derive(Debug, Default)]
pub struct Gates {
    /// The charge records of all epochs, by VIN and then epoch.
    pub charges: Vec<Stored<ChargeRecord>>,
    /// The days whose notice has been used, in no order.
    pub notices: Vec<(Day, NoticePhase)>,
}

/// The sound gates, and what is wrong with the others.
#[derive(Debug, Default)]
pub struct Scan {
    /// The gates that could be read and are rightly bound.
    pub gates: Gates,
    /// A refusal for each of the others, ordered by file name.
    pub faults: Vec<Refusal>,
}

impl Gates {
    /// The day of the latest notice, and how far it got.
    pub fn latest_notice(&self) -> Option<(Day, NoticePhase)> {
        self.notices.iter().copied().max_by_key(|(day, _)| *day)
    }

    /// Whether a day's one notice has been used.
    pub fn is_spent(&self, day: Day) -> bool {
        self.notices.iter().any(|(spent, _)| *spent == day)
    }
}

impl Store<'_> {
    /// Reads every gate, and refuses if any is malformed, unsupported or bound elsewhere.
    pub fn read_all_gates(self, binding: Binding<'_>) -> Result<Gates> {
        let Scan { gates, faults } = self.scan(Some(binding))?;
        match faults.into_iter().next() {
            Some(fault) => Err(fault),
            None => Ok(gates),
        }
    }

    /// Reads every gate and reports every fault, for a diagnosis that may know no binding yet.
    pub fn scan(self, binding: Option<Binding<'_>>) -> Result<Scan> {
        let names = self.gate_names()?;
        let read = |names: &[String]| {
            let mut scan = Scan::default();
            for name in names {
                scan.faults.extend(self.admit(name, binding, &mut scan.gates).err());
            }
            scan
        };
        let mut scan = if names.len() <= FILES_PER_THREAD {
            read(&names)
        } else {
            on_several_cores(&names, read)?
        };
        scan.gates.charges.sort_by(|a, b| (a.vin(), a.epoch()).cmp(&(b.vin(), b.epoch())));
        scan.faults.sort_by(|a, b| a.detail.cmp(&b.detail));
        Ok(scan)
    }

    fn gate_names(self) -> Result<Vec<String>> {
        let mut names = Vec::new();
        self.disk.list(&mut |name| {
            if name.starts_with(ChargeRecord::PREFIX) || name.starts_with(NoticeRecord::PREFIX) {
                names.push(name.to_owned());
            }
            if names.len() > limits::GATE_FILES { Err(Code::TooManyGates.into()) } else { Ok(()) }
        })?;
        Ok(names)
    }

    fn admit(self, name: &str, binding: Option<Binding<'_>>, gates: &mut Gates) -> Result<()> {
        let bound = |owner_chat: &str, home: HomeZone| match binding {
            Some(binding) if binding.owner_chat != owner_chat || binding.home != home => {
                Err(Code::GateBinding
                    .at(format_args!("{name}: bound to {owner_chat} in {}", home.name())))
            }
            _ => Ok(()),
        };
        if name.starts_with(ChargeRecord::PREFIX) {
            let charge = self.listed::<ChargeRecord>(name, Code::StateInvalid)?;
            bound(charge.owner_chat(), charge.home())?;
            gates.charges.push(charge);
        } else {
            let notice = self.listed::<NoticeRecord>(name, Code::NoticeInvalid)?;
            bound(&notice.owner_chat, notice.home)?;
            gates.notices.push((notice.day, notice.phase));
        }
        Ok(())
    }

    fn listed<T: Record>(self, name: &str, invalid: Code) -> Result<Stored<T>> {
        let digest = name.strip_prefix(T::PREFIX).and_then(|rest| rest.strip_suffix(".json"));
        if digest.and_then(Digest::parse).is_none() {
            return Err(invalid.at(format_args!("{name}: not the name of a gate")));
        }
        // It was there a moment ago, so this is not absence.
        self.load(name)?.ok_or_else(|| Code::RecordChanged.at(name))
    }
}

fn on_several_cores(names: &[String], read: impl Fn(&[String]) -> Scan + Sync) -> Result<Scan> {
    let cores = thread::available_parallelism().map_or(1, NonZero::get).min(MOST_THREADS);
    let share = names.len().div_ceil(cores).max(FILES_PER_THREAD);
    let read = &read;
    thread::scope(|scope| {
        let start = |names| thread::Builder::new().spawn_scoped(scope, move || read(names));
        let workers: Vec<_> = names.chunks(share).map(start).collect();
        let mut all = Scan::default();
        for worker in workers {
            let part =
                worker.ok().and_then(|worker| worker.join().ok()).ok_or(Code::MemoryLimit)?;
            all.gates.charges.extend(part.gates.charges);
            all.gates.notices.extend(part.gates.notices);
            all.faults.extend(part.faults);
        }
        Ok(all)
    })
}
