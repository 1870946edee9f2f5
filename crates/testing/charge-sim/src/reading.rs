//! What an owner takes from a notice, going only by its Russian words.

use std::collections::BTreeSet;

/// One thing that a notice says about a car.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Said {
    /// Its limit has been raised.
    Raised,
    /// Plug it in.
    PlugIn,
    /// Its limit is raised only if it is plugged in this evening.
    PlugInTonight,
    /// Its charger has no power.
    NoPower,
    /// It is not charging, or will start too late.
    StartCharging,
    /// It will get home only by eating into its reserve.
    TooLittle,
    /// It will have to charge on the way.
    Stops,
    /// Set a higher limit by hand.
    SetLimit,
    /// A raise may not have worked.
    CheckLimit,
    /// Its drive, or every drive, could not be planned.
    Unplanned,
    /// It has too little for a drive that is not assigned to it.
    NotOurs,
    /// Another car may make one of its journeys.
    SecondDriver,
    /// Its limit is, or may be, still up after a trip.
    StillRaised,
    /// Its automation is off.
    AutomationOff,
}

const PHRASES: &[(&str, Said)] = &[
    ("Лимит поднят", Said::Raised),
    ("Поставьте машину на зарядку", Said::PlugIn),
    ("Если успеете до", Said::PlugInTonight),
    ("Проверьте кабель", Said::PlugIn),
    ("питания нет", Said::NoPower),
    ("она остановлена", Said::StartCharging),
    ("Запустите зарядку раньше", Said::StartCharging),
    ("не возобновилась", Said::StartCharging),
    ("впритык", Said::TooLittle),
    ("Запланируйте", Said::Stops),
    ("ыставьте лимит", Said::SetLimit),
    ("сработала ли моя команда", Said::CheckLimit),
    ("Моя команда поднять", Said::CheckLimit),
    ("не пришёл ответ", Said::CheckLimit),
    ("этого пока не подтвердила", Said::CheckLimit),
    ("Не удалось рассчитать", Said::Unplanned),
    ("Не удалось спланировать", Said::Unplanned),
    ("за ней не закреплена", Said::NotOurs),
    ("пересекаются по времени", Said::SecondDriver),
    ("Поездка перенесена", Said::StillRaised),
    ("всё ещё выше обычного", Said::StillRaised),
    ("так и не подтвердила", Said::StillRaised),
    ("С прошлой поездки остался", Said::StillRaised),
    ("Автоматика выключена", Said::AutomationOff),
];

/// What a notice says in the named car's own paragraph, and in any that names no car.
pub fn said_about(car: &str, notice: &str) -> BTreeSet<Said> {
    let heading = format!("«{car}»");
    let concerns_it =
        |paragraph: &&str| paragraph.starts_with(&heading) || !paragraph.starts_with('«');
    let paragraphs: Vec<_> = notice.split("\n\n").filter(concerns_it).collect();
    let is_there = |phrase: &str| paragraphs.iter().any(|paragraph| paragraph.contains(phrase));
    PHRASES.iter().filter(|(phrase, _)| is_there(phrase)).map(|(_, said)| *said).collect()
}

#[test]
fn a_line_counts_only_for_its_own_car() {
    let notice = "«Belka»:\n• Лимит поднят до 92%.\n\n«Strelka»:\n• Поставьте машину на зарядку.";
    assert_eq!(said_about("Belka", notice), BTreeSet::from([Said::Raised]));
    assert_eq!(said_about("Strelka", notice), BTreeSet::from([Said::PlugIn]));
}
