//! Russian dates and plurals.

use charge_types::Day;
use chrono::Datelike;

const MONTHS: [&str; 12] = [
    "января",
    "февраля",
    "марта",
    "апреля",
    "мая",
    "июня",
    "июля",
    "августа",
    "сентября",
    "октября",
    "ноября",
    "декабря",
];

pub(crate) fn date(day: Day) -> String {
    format!("{} {}", day.0.day(), MONTHS[day.0.month0() as usize])
}

/// A number with its noun, given in the forms that follow 1, 2 and 5.
pub(crate) fn counted(count: usize, [one, few, many]: [&str; 3]) -> String {
    let noun = match (count % 10, count % 100) {
        (_, 11..=14) => many,
        (1, _) => one,
        (2..=4, _) => few,
        _ => many,
    };
    format!("{count} {noun}")
}

#[cfg(test)]
mod tests {
    #[test]
    fn nouns_agree_with_their_numbers() {
        let said = [1, 2, 4, 5, 11, 14, 21, 22, 100, 111]
            .map(|n| super::counted(n, ["машина", "машины", "машин"]));
        assert_eq!(
            said.join(", "),
            "1 машина, 2 машины, 4 машины, 5 машин, 11 машин, 14 машин, 21 машина, 22 машины, 100 машин, 111 машин"
        );
    }
}
