// Seeded documents, dense in the constructs that decide where a section starts.

const PREFIXES = [
  " ", "  ", "   ", "    ", "     ", "\t", " \t", "  \t", ">", "> ", ">\t", " > ", "- ", "-", "-\t",
  "-   ", "-     ", "* ", "+ ", "1. ", "1) ", "2. ", "01. ", "1.\t", "123456789. ", "1234567890. ",
];
const HEADINGS = [
  "# a", "## b", "### c", "#", "##\t", "#a", "####### a", "## a ##", "# a#", "#\ta\t#\t", "## #",
  "# Rules", "## RULES", "## И\u0306од", "===", "=", "---", "-", "--", "= =", "==\t", "--- ",
  "## 🚨 Rules", "# «rules»:", "## ⚠️ *Йод* 👩🏽‍💻", "## 1. Rules", "## 1️⃣ Rules", "## C#!", "## C", "Rules:",
  `## ${"я".repeat(2048)}`, `# ${"я".repeat(2048)}a`,
];
const TEXT = ["", "", "", " ", "\t", "a", "b c", "я 🚗", "\0", "key: value", "***", "_ _ _", "- - -", "**", "1.", "+"];
const FENCES = ["```", "````", "~~~", "~~~~", "``", "```a", "``` `", "~~~ `", "```\t", "``` ", "~~~ ~"];
const HTML = [
  "<div>", "</div>", "<DIV", "<div/>", "<div/", "<h1 x", "<search>", "<ul", "<pre>", "<pre", "</pre>",
  "<pre/>", "<script\t", "x</STYLE>", "<textarea>", "</textarea >", "<!--", "-->", "<!-->", "<?", "?>",
  "<?>", "<!A", "<!1", "<![CDATA[", "]]>", "<a>", "</a >", "<a> x", "<a b>", "<a b = 'c' d=\"e\"/>",
  "<a b=c/>\t", "<a b=>", "<a b='c'd>", "<a b=\0>", "<a-1 :b._>", "</a b>", "<a / >", "<1>", "<a",
];
const DEFINITIONS = [
  "[a]: /u", "[a]: /u", "[a]:", "/u", "[a]: <u v>", "[a]: <>", "[a]: <u", "[a]: /u 't'", "[a]: /u \"t",
  "t\"", "'t'", "(t)", "(t(", "'t' x", "[a]: /u x", "[a", "b]: /u", "[]: /u", "[ ]: /u", "[a\\]]: /u",
  "[a[]: /u", "[a]: (u)", "[a]: (u", "[a]: u)", "[a]: \\(u", "[a]: <u>'t'", "[a]:\t/u", "[a]: /u\t",
  "[a]: /u ", "[a]: u\\", "[a\\", "[a](u)", `[${"x".repeat(999)}]: u`, `[${"🚗".repeat(500)}]: u`,
];
const INLINES = [
  "*", "**", "_", "`", "``", "[", "]", "](u)", "![", "<b>", "<x:y>", "<ab:c>", "&amp;", "&#32;", "\\",
  "\\*", " ", " ", "a", "я", ".", "#",
];
const LINES = [HEADINGS, HEADINGS, HEADINGS, TEXT, TEXT, TEXT, FENCES, HTML, DEFINITIONS, DEFINITIONS];
const ENDINGS = [["\n"], ["\n"], ["\r\n"], ["\r"], ["\n", "\r\n", "\r"]];
const OPENINGS = ["\uFEFF", "---\nname: x\n", "--- \t\nname: x\n\n", "\uFEFF---\r\na-1:\r"];

/**
 * @param {number} seed
 * @param {number} count
 */
export function* randomDocuments(seed, count) {
  let state = seed >>> 0;
  /** @param {number} bound */
  const below = (bound) => {
    state = (state + 0x9e3779b9) >>> 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    return Math.floor(((Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35) >>> 0) / 2 ** 32) * bound);
  };
  /** @type {<T>(choices: T[]) => T} */
  const pick = (choices) => choices[below(choices.length)];
  /** @type {(choices: string[], length: number) => string} */
  const several = (choices, length) => Array.from({ length }, () => pick(choices)).join("");

  for (let made = 0; made < count; made++) {
    const endings = pick(ENDINGS);
    // Each document leans on one kind of line, so that its rarer sequences occur.
    const favourite = pick(LINES);
    const nesting = pick([2, 3, 8]);
    let document = below(10) === 0 ? pick(OPENINGS) : "";
    for (let left = 1 + below(16); left > 0; left--) {
      if (below(nesting) === 0) document += several(PREFIXES, 1 + below(3));
      document +=
        below(12) === 0
          ? pick(["", "# ", "## "]) + several(INLINES, 1 + below(8))
          : pick(below(3) === 0 ? favourite : pick(LINES));
      if (left > 1 || below(4) > 0) document += pick(endings);
    }
    yield document;
  }
}
