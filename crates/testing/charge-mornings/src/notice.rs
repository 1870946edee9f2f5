//! A notice as its owner reads it: line by line, with the figures in its text.

use std::collections::BTreeSet;

use charge_sim::{Said, said_about};
use chrono::NaiveTime;

/// How a line gives the charge at departure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Charge {
    About(u32),
    AtMost(u32),
    /// The same, if the car waits for its schedule.
    AtMostOnSchedule(u32),
    WithoutCharging(u32),
}

impl Charge {
    pub(crate) fn percent(self) -> f64 {
        let (Self::About(percent)
        | Self::AtMost(percent)
        | Self::AtMostOnSchedule(percent)
        | Self::WithoutCharging(percent)) = self;
        percent.into()
    }
}

/// What some driving is said to need.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Demand {
    pub(crate) km: u32,
    /// [`BEYOND_FULL`] when one charge is said to be too little.
    pub(crate) percent: Option<u32>,
}

pub(crate) const BEYOND_FULL: u32 = 101;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Line {
    pub(crate) text: String,
    pub(crate) said: BTreeSet<Said>,
    /// The points that the car lacks.
    pub(crate) lacks: Option<u32>,
    /// The limit that it asks for or reports.
    pub(crate) limit: Option<u32>,
    pub(crate) daily_limit: Option<u32>,
    pub(crate) stops: Option<u32>,
    pub(crate) charge: Option<Charge>,
    /// The charge that it says an earlier start, or a night on a charger, would give.
    pub(crate) charge_if_helped: Option<u32>,
    pub(crate) departs: Option<NaiveTime>,
    /// When a schedule is said to start.
    pub(crate) starts: Option<NaiveTime>,
    pub(crate) tomorrow: Option<Demand>,
    pub(crate) whole_trip: Option<Demand>,
    /// Whether it says that the limit will be raised once the car is plugged in.
    pub(crate) promises_raise: bool,
    /// Whether it says what a night on a charger would do.
    pub(crate) suggests_charger: bool,
}

/// The lines about the named car. With `is_default`, also those that name no car.
pub(crate) fn lines_about(car: &str, is_default: bool, notice: &str) -> Vec<Line> {
    let (heading, mut lines) = (format!("«{car}»:\n• "), Vec::new());
    for paragraph in notice.split("\n\n").skip(1) {
        let unnamed = (is_default && !paragraph.starts_with('«')).then_some(paragraph);
        for text in
            paragraph.strip_prefix(&heading).or(unnamed).into_iter().flat_map(|it| it.split("\n• "))
        {
            lines.push(Line::read(text, &lines));
        }
    }
    lines
}

/// The digits that follow any of these phrases at once.
fn number_after(text: &str, phrases: &[&str]) -> Option<u32> {
    let digits = |rest: &str| rest.split(|it: char| !it.is_ascii_digit()).next()?.parse().ok();
    phrases.iter().find_map(|phrase| text.split(phrase).skip(1).find_map(digits))
}

fn time_after(text: &str, phrase: &str) -> Option<NaiveTime> {
    text.split_once(phrase)?.1.get(..5)?.parse().ok()
}

impl Line {
    /// No figure stands twice, so a line may point back to one in an `earlier` line.
    fn read(text: &str, earlier: &[Self]) -> Self {
        let (said, has) = (said_about("", text), |phrase| text.contains(phrase));
        let told_limit = earlier.iter().rev().find_map(|line| line.limit);
        let demand = |part: &str| {
            let km = part.split_once(" км")?.0.rsplit(' ').next()?.parse().ok()?;
            let told_charge =
                earlier.iter().find_map(|line| line.charge).map(|it| it.percent() as u32);
            let percent = (number_after(part, &["нужно "]))
                .or(part.contains("одного заряда мало").then_some(BEYOND_FULL))
                .or(told_limit.filter(|_| part.contains("нужен заряд до этого лимита")))
                .or(told_charge.filter(|_| part.contains("на это заряда хватит")));
            Some(Demand { km, percent })
        };
        let mut sentences =
            text.split(". ").filter(|_| text.starts_with("Выезд") || text.starts_with("Завтра"));
        let (tomorrow, whole_trip) =
            (sentences.next().and_then(demand), sentences.next().and_then(demand));
        let needed = |demand: Option<Demand>| demand?.percent;

        let about = (number_after(text, &["будет около ", "по прогнозу будет "]))
            .or(needed(tomorrow).filter(|_| has("столько и будет")))
            .or(has("батарея будет полной").then_some(100));
        let at_most = (number_after(text, &["будет не больше "]))
            .or(has("с полной батареей").then_some(100))
            .or(told_limit.filter(|_| has("при заряде до этого лимита")));
        let on_hand = number_after(text, &["без зарядки будет "])
            .or(needed(tomorrow).filter(|_| has("столько и есть")));
        let limit = number_after(
            text,
            &[
                "ыставьте лимит ",
                "поднят до ",
                "лимит до ",
                "до лимита ",
                "обычного: ",
                "останется ",
                "остался ",
            ],
        );
        let bound = if has("по расписанию, даже") {
            Charge::AtMostOnSchedule
        } else {
            Charge::AtMost
        };
        let needed_limit = || earlier.iter().find_map(|line| needed(line.tomorrow));
        Self {
            text: text.to_owned(),
            said,
            lacks: number_after(text, &["не хватает "]),
            limit: limit.or(needed_limit().filter(|_| has("поднят до нужного"))),
            daily_limit: number_after(text, &["обычный лимит ", "обычный — "]),
            stops: number_after(text, &["Запланируйте "]),
            charge: (about.map(Charge::About).or(at_most.map(bound)))
                .or(on_hand.map(Charge::WithoutCharging)),
            charge_if_helped: (number_after(text, &["начать сейчас — ", "на зарядке до лимита "]))
                .or(has("на зарядке до полной").then_some(100))
                .or(told_limit.filter(|_| has("на зарядке до этого лимита"))),
            departs: time_after(text, "Выезд в "),
            starts: time_after(text, "начнётся только в "),
            tomorrow,
            whole_trip,
            promises_raise: has("подниму сам"),
            suggests_charger: has("Ночь на зарядке"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOTICE: &str = "Вечер 2 мая.\n\nНе удалось спланировать поездки.\n\n«Belka»:\n\
        • Выставьте лимит 94% в приложении Tesla: нынешнего не хватит.\n\
        • Запланируйте 2 остановки для зарядки: даже при 1,4 кВт к выезду будет не больше 56%.\n\
        • Выезд в 09:05, 231 км: нужен заряд до этого лимита, без зарядки будет 49%. \
        Вся поездка, до 4 мая, — 462 км: одного заряда мало.\n\n«Strelka»:\n\
        • Выезд в 18:30, 262 км: нужно 74%, по прогнозу столько и будет.\n\
        • Лимит поднят до нужного. После поездки верну обычный — 60%.";

    #[test]
    fn figures_are_read_from_their_own_lines() {
        let lines = lines_about("Belka", true, NOTICE);
        assert_eq!(lines[0].said, BTreeSet::from([Said::Unplanned]));
        assert_eq!((lines[2].stops, lines[2].charge), (Some(2), Some(Charge::AtMost(56))));
        assert_eq!(lines[3].departs, NaiveTime::from_hms_opt(9, 5, 0));
        assert_eq!(lines[3].charge, Some(Charge::WithoutCharging(49)));
        assert_eq!(lines[3].whole_trip, Some(Demand { km: 462, percent: Some(BEYOND_FULL) }));
    }

    #[test]
    fn a_figure_that_stands_once_serves_the_lines_that_point_to_it() {
        let (first, second) =
            (lines_about("Belka", false, NOTICE), lines_about("Strelka", false, NOTICE));
        assert_eq!(first[2].tomorrow, Some(Demand { km: 231, percent: Some(94) }));
        assert_eq!(second[0].charge, Some(Charge::About(74)));
        assert_eq!((second[1].limit, second[1].daily_limit), (Some(74), Some(60)));
    }
}
