//! The benchmark's inputs.

pub(crate) const EXEMPT_NAME: &str = "Active Rules";

const WORDS: &str = "the deploy failed after a restart because of stale config and we moved it to \
    another host so check logs first when disk is full машина зарядка утром не отвечает 🚗";

type FromRepeats = fn(usize) -> String;

/// Documents that punish a careless scanner, by name.
pub(crate) const AWKWARD: [(&str, FromRepeats); 10] = [
    ("headings", |n| "# a\n".repeat(n)),
    ("nested quotes", |n| ">".repeat(n)),
    ("nested items on one line", |n| "- ".repeat(n) + "a"),
    ("nested items, then blank lines", |n| "- ".repeat(n) + "a" + &"\n".repeat(n)),
    ("the same inside a quote", |n| format!("> {}a{}", "- ".repeat(n), "\n>".repeat(n))),
    ("nested items, then indentation", |n| format!("{}a\n{}b", "+ ".repeat(n), "  ".repeat(n))),
    ("definitions, then an underline", |n| "[a]: u\n".repeat(n) + "a\n=\n"),
    ("attributes of an unclosed tag", |n| "<a".to_owned() + &" b=c".repeat(n)),
    // Headings of just under 4 KiB are the longest that reach the inline parser.
    ("emphasis marks in headings", |n| format!("# {}\n", "*a_ ".repeat(1000)).repeat(n / 1000)),
    ("brackets in headings", |n| format!("# {}\n", "[a](".repeat(1000)).repeat(n / 1000)),
];

/// A seeded imitation of an agent's memory: incidents of prose, lists, quotes and code.
pub(crate) fn memory_file(bytes: usize) -> String {
    let mut writer = Writer { state: 1, words: WORDS.split(' ').collect() };
    let mut text = format!("# Memory\n\n## {EXEMPT_NAME}\n\n- {}\n\n", writer.sentence());
    while text.len() < bytes {
        let code = if writer.below(5) == 0 { " in `run.sh`" } else { "" };
        text += &format!("## Incident {}: {}{code}\n\n", writer.below(9999), writer.words(4));
        for _ in 0..2 + writer.below(4) {
            text += &writer.block();
            text.push('\n');
        }
    }
    text.truncate(text.floor_char_boundary(bytes));
    text.truncate(text.rfind('\n').map_or(0, |last| last + 1));
    text
}

struct Writer {
    state: u64,
    words: Vec<&'static str>,
}

impl Writer {
    fn below(&mut self, bound: usize) -> usize {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.state >> 33) as usize % bound
    }

    fn words(&mut self, count: usize) -> String {
        let indexes: Vec<_> = (0..count).map(|_| self.below(self.words.len())).collect();
        indexes.iter().map(|&index| self.words[index]).collect::<Vec<_>>().join(" ")
    }

    fn sentence(&mut self) -> String {
        let markup = ["", "", "", "", " `make test`", " **never**", " [notes](memory/a.md)"];
        let length = 6 + self.below(12);
        format!("{}{}.", self.words(length), markup[self.below(markup.len())])
    }

    fn lines(&mut self, prefix: &str) -> String {
        (0..1 + self.below(4)).map(|_| format!("{prefix}{}\n", self.sentence())).collect()
    }

    fn block(&mut self) -> String {
        match self.below(10) {
            0..=3 => self.lines(""),
            4..=6 => self.lines("- "),
            7 => self.lines("1. ") + &self.lines("   - "),
            8 => self.lines("> "),
            _ => format!("```sh\n{}```\n", self.lines("# ")),
        }
    }
}
