//! A grid of coloured characters.

use anstyle::{AnsiColor, Style};

#[derive(Clone, Copy, PartialEq)]
struct Cell {
    mark: char,
    colour: Option<AnsiColor>,
}

const BLANK: Cell = Cell { mark: ' ', colour: None };

/// Rows from the top, which grow to the right as they are written on.
pub(crate) struct Canvas(Vec<Vec<Cell>>);

impl Canvas {
    pub(crate) fn new(rows: usize) -> Self {
        Self(vec![Vec::new(); rows])
    }

    /// Writes from a cell onwards. A row that does not exist takes nothing.
    pub(crate) fn write(
        &mut self,
        row: usize,
        column: usize,
        text: &str,
        colour: Option<AnsiColor>,
    ) {
        let Some(cells) = self.0.get_mut(row) else { return };
        cells.resize(cells.len().max(column + text.chars().count()), BLANK);
        for (cell, mark) in cells[column..].iter_mut().zip(text.chars()) {
            *cell = Cell { mark, colour };
        }
    }

    /// Whether nothing has been written in these columns of a row.
    pub(crate) fn is_free(&self, row: usize, mut columns: impl Iterator<Item = usize>) -> bool {
        let cell = |column| self.0.get(row).and_then(|cells| cells.get(column));
        columns.all(|column| cell(column).is_none_or(|cell| *cell == BLANK))
    }

    /// The rows that have anything on them, with ANSI colours.
    pub(crate) fn text(&self) -> String {
        let run = |cells: &[Cell]| {
            let style = Style::new().fg_color(cells[0].colour.map(Into::into));
            format!("{style}{}{style:#}", String::from_iter(cells.iter().map(|cell| cell.mark)))
        };
        let row =
            |cells: &Vec<Cell>| cells.chunk_by(|a, b| a.colour == b.colour).map(run).collect();
        self.0.iter().filter(|cells| !cells.is_empty()).map(row).collect::<Vec<String>>().join("\n")
    }
}
