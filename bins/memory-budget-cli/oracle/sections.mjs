// A memory file's sections according to commonmark.js, the reference for the Rust scanner.
import { Buffer } from "node:buffer";
import { Parser } from "commonmark";

/**
 * @typedef {import("commonmark").Node} Node
 * @typedef {{heading: string, chars: number, body_chars: number, exempt: boolean}} Section
 * @typedef {{node: Node, raw: string, firstLine: number, lastLine: number}} Heading
 * @typedef {{refmap: object, processInlines: (document: Node) => void}} ParserInternals
 */

const MAX_HEADING_BYTES = 4096;
const DECORATION = /^(?:(?![0-9])[\s\p{P}\p{S}\p{Emoji}\p{Emoji_Component}]|\uFE0E)*$/u;

/**
 * The text after one byte order mark and any front matter.
 * @param {string} source
 */
function markdownOf(source) {
  const text = source.replace(/^\uFEFF/, "");
  const opening = /^---[ \t]*(?:\r\n|\r|\n)[\w-]+:[^]*?[\r\n]---[ \t]*(?:\r\n|\r|\n|$)/.exec(text)?.[0];
  if (opening === undefined) return text;
  const headingAfterBlank = /\n[ \t]*\n {0,3}#{1,6}[ \t\n]/.test(opening.replace(/\r\n?/g, "\n"));
  return headingAfterBlank ? text : text.slice(opening.length);
}

/** @param {string} text */
export function countScalars(text) {
  return text.length - (text.match(/[\uD800-\uDBFF]/g)?.length ?? 0);
}

/** @param {string} name */
function fold(name) {
  return name.toLowerCase().normalize("NFC");
}

/**
 * Whether `heading` is `name` with nothing but decoration around it. Both are folded.
 * @param {string} heading
 * @param {string} name
 */
function isDecorated(heading, name) {
  const at = heading.indexOf(name);
  return at >= 0 && DECORATION.test(heading.slice(0, at) + heading.slice(at + name.length));
}

/** @param {Node} heading */
function nameOf(heading) {
  let name = "";
  const walker = heading.walker();
  for (let step = walker.next(); step; step = walker.next()) {
    const { type, literal } = step.node;
    if (type === "text" || type === "code") name += literal;
    if (type === "softbreak" || type === "linebreak") name += " ";
  }
  return name.split(/\p{White_Space}+/u).filter(Boolean).join(" ");
}

/** @param {string} markdown */
function topLevelHeadings(markdown) {
  /** @type {Heading[]} */
  const headings = [];
  const parser = /** @type {Parser & ParserInternals} */ (new Parser());
  const processInlines = parser.processInlines;
  // Between its two passes the parser still has each heading's raw lines, which leave out the
  // definitions that its source position includes, and has not yet used those definitions.
  parser.processInlines = (document) => {
    for (let node = document.firstChild; node; node = node.next) {
      if (node.type !== "heading" || node.level > 2) continue;
      const raw = /** @type {Node & {_string_content: string}} */ (node)._string_content;
      const lastLine = node.sourcepos[1][0];
      headings.push({ node, raw, firstLine: lastLine - raw.split("\n").length + 1, lastLine });
    }
    parser.refmap = {};
    processInlines.call(parser, document);
  };
  parser.parse(markdown);
  return headings;
}

/**
 * @param {string} source
 * @param {string[]} exemptNames
 * @returns {Section[]}
 */
export function sectionsOf(source, exemptNames) {
  const markdown = markdownOf(source);
  const lineStarts = [0];
  for (const ending of markdown.matchAll(/\r\n|\r|\n/g)) {
    lineStarts.push(ending.index + ending[0].length);
  }
  const exempt = exemptNames.map(fold);
  let underExemptTitle = false;
  return topLevelHeadings(markdown).map(({ node, raw, firstLine, lastLine }, index, headings) => {
    const next = headings[index + 1];
    const end = next ? lineStarts[next.firstLine - 1] : markdown.length;
    // The parser has changed the indentation and line endings of an underlined heading's lines.
    const written =
      firstLine === lastLine
        ? raw
        : markdown.slice(lineStarts[firstLine - 1], lineStarts[lastLine - 1]);
    const isLong = Buffer.byteLength(written.replace(/^[ \t]+|[ \t\r\n]+$/g, "")) > MAX_HEADING_BYTES;
    const heading = isLong ? "(long heading)" : nameOf(node);
    const folded = fold(heading);
    const named = !isLong && exempt.some((name) => isDecorated(folded, name));
    if (node.level === 1) underExemptTitle = named;
    return {
      heading,
      chars: countScalars(markdown.slice(lineStarts[firstLine - 1], end)),
      body_chars: countScalars(markdown.slice(lineStarts[lastLine] ?? end, end)),
      exempt: named || underExemptTitle,
    };
  });
}
