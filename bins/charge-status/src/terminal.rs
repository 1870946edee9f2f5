//! Tables, colour and progress. Colour is dropped off a terminal and under `NO_COLOR`.

use std::fmt::Display;
use std::io::Write;
use std::time::Duration;

use charge_types::text::printable;
use comfy_table::{Attribute, Cell, Color, ContentArrangement, Table, presets};
use indicatif::ProgressBar;

/// Writes a line to stdout. Outside text must have gone through [`printable`].
pub(crate) fn show(line: impl Display) {
    let _ = writeln!(anstream::stdout(), "{line}");
}

pub(crate) fn heading(text: &str) {
    let bold = anstyle::Style::new().bold();
    show(format_args!("{bold}{}{bold:#}", printable(text)));
}

/// A cell that stays text, wherever it came from.
pub(crate) fn cell(text: impl Display) -> Cell {
    Cell::new(printable(&text.to_string()))
}

/// How much attention a cell needs.
#[derive(Clone, Copy)]
pub(crate) enum Tone {
    Good,
    Notable,
    Bad,
}

pub(crate) fn toned(text: impl Display, tone: Tone) -> Cell {
    cell(text).fg(match tone {
        Tone::Good => Color::Green,
        Tone::Notable => Color::Yellow,
        Tone::Bad => Color::Red,
    })
}

/// Aligned columns that wrap to the terminal's width. `header` may be empty.
pub(crate) fn table<const N: usize>(header: &[&str], rows: impl IntoIterator<Item = [Cell; N]>) {
    let mut table = Table::new();
    table
        .load_style(presets::NOTHING)
        .set_content_arrangement(ContentArrangement::Dynamic)
        .add_rows(rows);
    if !header.is_empty() {
        table.set_header(header.iter().map(|name| cell(name).add_attribute(Attribute::Bold)));
    }
    show(table.trim_fmt());
}

/// Runs slow reads behind a spinner on stderr, if that is a terminal.
pub(crate) fn with_progress<T>(doing: &'static str, read: impl FnOnce() -> T) -> T {
    let spinner = ProgressBar::new_spinner().with_message(doing);
    if !spinner.is_hidden() {
        spinner.enable_steady_tick(Duration::from_millis(100));
    }
    let result = read();
    spinner.finish_and_clear();
    result
}
