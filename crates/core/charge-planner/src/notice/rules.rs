//! The table of the notice: what each line is about, when it is told, and whether it is urgent.

use gate_records::ChargeRecord;

use super::line::Line;
use super::situation::Situation;
use super::{limit_lines as limit, trip_lines as trip};

/// The line that a car's facts call for, if any.
type Condition = fn(&Situation<'_>) -> Option<Line>;
/// Whether it is a time to tell that line, given the car's lines from the rows above.
type When = fn(&Situation<'_>, &[Line]) -> bool;
/// Whether the notice should go for it before bedtime.
type IsUrgent = fn(&Situation<'_>) -> bool;

/// A car's lines come in this order, so that what the owner must do is first.
#[rustfmt::skip]
const RULES: [(Condition, When, IsUrgent); 15] = [
    // The line                   When it is told          Urgent
    (trip::plug_in,               any_evening,             always),
    (limit::raise_failed,         evening_of_the_raise,    always),
    (trip::limit_too_low,         any_evening,             if_automation_is_off),
    (trip::schedule_too_late,     any_evening,             always),
    (trip::not_charging,          any_evening,             never),
    (trip::plug_unknown,          last_polls,              never),
    (limit::raise_unconfirmed,    evening_of_the_raise,    never),
    (trip::unplanned,             from_bedtime,            never),
    (trip::not_ours,              any_evening,             never),
    (trip::leaves_short,          any_evening,             never),
    (limit::raised,               evening_of_the_raise,    never),
    (limit::second_driver,        evening_of_the_raise,    never),
    (limit::trip_moved,           evening_after_the_raise, never),
    (limit::left_raised,          reminder_night,          never),
    (limit::automation_off,       while_being_off_matters, if_just_turned_off),
];

/// A car's lines, and whether any is urgent.
pub(super) fn lines(car: &Situation<'_>) -> (Vec<Line>, bool) {
    let (mut lines, mut has_urgent) = (Vec::new(), false);
    for (condition, when, is_urgent) in RULES {
        if when(car, &lines)
            && let Some(line) = condition(car)
        {
            lines.push(line);
            has_urgent |= is_urgent(car);
        }
    }
    (lines, has_urgent)
}

fn any_evening(_: &Situation<'_>, _: &[Line]) -> bool {
    true
}

/// When a car's automation turns off the notice goes early, so all else about that car goes with it.
fn from_bedtime(car: &Situation<'_>, _: &[Line]) -> bool {
    car.is_bedtime || car.polled.has_just_turned_off()
}

/// For trouble that often lasts only one poll, and so is no news while another can follow.
fn last_polls(car: &Situation<'_>, _: &[Line]) -> bool {
    !car.can_retry()
}

fn evening_of_the_raise(car: &Situation<'_>, _: &[Line]) -> bool {
    car.tonights_raise().is_some()
}

fn evening_after_the_raise(car: &Situation<'_>, _: &[Line]) -> bool {
    car.record().is_some_and(|record| record.day().next() == car.context.time.today)
}

/// A command that the next poll will send is no news, and a restore is silent.
fn reminder_night(car: &Situation<'_>, _: &[Line]) -> bool {
    car.polled.car.facts.is_reminder_night(&car.context.time) && !car.polled.is_postponed()
}

/// In the poll that turns it off, and with any other line. A car that was raised is also told of
/// on the evening of that raise, and on the day after its trip or its failed command.
fn while_being_off_matters(car: &Situation<'_>, other_lines: &[Line]) -> bool {
    let time = &car.context.time;
    let is_due = |record: &ChargeRecord| {
        let attempted_at = record.pending().map(|attempt| attempt.attempted_at).unwrap_or_default();
        record.day() == time.today
            || time.days_since(record.legs().last_end().max(attempted_at)) == 1
    };
    car.polled.has_just_turned_off()
        || !other_lines.is_empty()
        || car.record().is_some_and(|record| record.managed().is_some() && is_due(record))
}

fn always(_: &Situation<'_>) -> bool {
    true
}

fn never(_: &Situation<'_>) -> bool {
    false
}

fn if_automation_is_off(car: &Situation<'_>) -> bool {
    car.is_automation_off()
}

fn if_just_turned_off(car: &Situation<'_>) -> bool {
    car.polled.has_just_turned_off()
}
