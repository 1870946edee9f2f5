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
    /// It will leave with too little.
    TooLittle,
    /// It will have to charge on the way.
    Stops,
    /// Set a higher limit by hand.
    SetLimit,
    /// A raise may not have worked.
    CheckLimit,
    /// Its drive, or every drive, could not be planned.
    Unplanned,
    /// Another car may make one of its journeys.
    SecondDriver,
    /// Its limit is, or may be, still up after a trip.
    StillRaised,
    /// Its automation is off.
    AutomationOff,
}

const PHRASES: [(&str, Said); 22] = [
    ("Лимит поднят", Said::Raised),
    ("Поставьте машину на зарядку", Said::PlugIn),
    ("Если подключите до", Said::PlugInTonight),
    ("Проверьте кабель", Said::PlugIn),
    ("питания нет", Said::NoPower),
    ("Зарядка остановлена", Said::StartCharging),
    ("начнётся только", Said::StartCharging),
    ("не возобновилась", Said::StartCharging),
    ("к выезду будет лишь", Said::TooLittle),
    ("Запланируйте в пути", Said::Stops),
    ("Сейчас стоит", Said::SetLimit),
    ("Если перед сном лимит", Said::SetLimit),
    ("отклонена", Said::SetLimit),
    ("Неизвестно, сработала ли", Said::CheckLimit),
    ("пока этого не подтвердила", Said::CheckLimit),
    ("Не удалось рассчитать", Said::Unplanned),
    ("Не удалось спланировать", Said::Unplanned),
    ("пересекаются по времени", Said::SecondDriver),
    ("всё ещё выше обычного", Said::StillRaised),
    ("так и не подтвердила", Said::StillRaised),
    ("остался поднятым", Said::StillRaised),
    ("автоматика для этой машины выключена", Said::AutomationOff),
];

/// What a notice says in the named car's own paragraph, and in any that names no car.
pub fn said_about(car: &str, notice: &str) -> BTreeSet<Said> {
    let heading = format!("«{car}»");
    let concerns_it =
        |paragraph: &&str| paragraph.starts_with(&heading) || !paragraph.starts_with('«');
    let paragraphs: Vec<_> = notice.split("\n\n").filter(concerns_it).collect();
    let is_there = |phrase: &str| paragraphs.iter().any(|paragraph| paragraph.contains(phrase));
    PHRASES.into_iter().filter(|(phrase, _)| is_there(phrase)).map(|(_, said)| said).collect()
}

#[test]
fn a_line_counts_only_for_its_own_car() {
    let notice = "«Belka»:\n• Лимит поднят до 92%.\n\n«Strelka»:\n• Поставьте машину на зарядку.";
    assert_eq!(said_about("Belka", notice), BTreeSet::from([Said::Raised]));
    assert_eq!(said_about("Strelka", notice), BTreeSet::from([Said::PlugIn]));
}
