//! Tables, colour and progress.

use std::fmt::Display;
use std::time::Duration;

use charge_diagnostics::Attention;
use charge_types::text::printable;
use comfy_table::{Attribute, Cell, Color, ContentArrangement, Table, presets};
use indicatif::ProgressBar;

pub(crate) fn heading(text: impl Display) -> String {
    let bold = anstyle::Style::new().bold();
    format!("{bold}{}{bold:#}", printable(&text.to_string()))
}

/// A notice, indented, with each of its lines made safe for a terminal.
pub(crate) fn quoted(text: &str, indent: usize) -> String {
    let lines = text.lines().filter(|line| !line.is_empty());
    lines.map(|line| format!("{:indent$}{}", "", printable(line))).collect::<Vec<_>>().join("\n")
}

/// A cell that stays text, wherever it came from.
pub(crate) fn cell(text: impl Display) -> Cell {
    Cell::new(printable(&text.to_string()))
}

pub(crate) fn coloured(text: impl Display, attention: Attention) -> Cell {
    cell(text).fg(match attention {
        Attention::None => Color::Green,
        Attention::Notable => Color::Yellow,
        Attention::Needed => Color::Red,
    })
}

/// Aligned columns that wrap to the terminal's width. `header` may be empty.
pub(crate) fn table<const N: usize>(
    header: &[&str],
    rows: impl IntoIterator<Item = [Cell; N]>,
) -> String {
    let mut table = Table::new();
    table
        .load_style(presets::NOTHING)
        .set_content_arrangement(ContentArrangement::Dynamic)
        .add_rows(rows);
    // A serial console, or a terminal that nobody has sized, reports no columns at all.
    if table.width() == Some(0) {
        table.set_width(80);
    }
    if !header.is_empty() {
        table.set_header(header.iter().map(|name| cell(name).add_attribute(Attribute::Bold)));
    }
    table.trim_fmt()
}

/// Names with their values.
pub(crate) fn facts<const N: usize>(rows: [(&str, String); N]) -> String {
    table(&[], rows.map(|(name, value)| [cell(name), cell(value)]))
}

/// Runs slow reads behind a spinner on stderr, if that is a terminal and not in use for traces.
pub(crate) fn with_progress<T>(
    is_verbose: bool,
    doing: &'static str,
    read: impl FnOnce() -> T,
) -> T {
    if is_verbose {
        return read();
    }
    let spinner = ProgressBar::new_spinner().with_message(doing);
    if !spinner.is_hidden() {
        spinner.enable_steady_tick(Duration::from_millis(100));
    }
    let result = read();
    spinner.finish_and_clear();
    result
}
