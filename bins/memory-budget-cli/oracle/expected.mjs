// Prints documents with their sections according to commonmark.js, one JSON object a line.
// Usage: node expected.mjs POLICY_JSON (spec | file CASES_FILE | random SEED COUNT)
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { randomDocuments } from "./random.mjs";
import { sectionsOf } from "./sections.mjs";

const [policy, kind, ...options] = process.argv.slice(2);

/** @returns {Iterable<string>} */
function documents() {
  if (kind === "random") return randomDocuments(Number(options[0]), Number(options[1]));
  if (kind === "file") {
    /** @type {{input: string}[]} */
    const cases = JSON.parse(readFileSync(options[0], "utf8"));
    return cases.map(({ input }) => input);
  }
  /** @type {{tests: {markdown: string}[]}} */
  const { tests } = createRequire(import.meta.url)("commonmark-spec");
  // The specification draws a tab as an arrow. A heading after each example shows what it left open.
  return tests
    .map(({ markdown }) => markdown.replaceAll("→", "\t"))
    .flatMap((example) => [example, `${example}  ## probe\nprobe\n===\n`]);
}

const exemptNames = JSON.parse(policy).exempt_headings;
for (const input of documents()) {
  console.log(JSON.stringify({ input, sections: sectionsOf(input, exemptNames) }));
}
