// The benchmark's Node contestant. Usage: node commonmark.mjs EXEMPT_NAME < MEMORY.md
import { readFileSync } from "node:fs";
import { countScalars, sectionsOf } from "../../oracle/sections.mjs";

const source = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(0));
const sections = sectionsOf(source, process.argv.slice(2));
const total = countScalars(source);
const counted = sections.reduce((sum, { chars, exempt }) => (exempt ? sum - chars : sum), total);
console.log(JSON.stringify({ sections, total_chars: total, counted_chars: counted }));
