// Reads source code or JSON: a label, then one list inside known wrappers.
import { checkDeclaration, hasFreeNumber, splitLabel } from "./label.js";
import { splitBracketedList } from "./list.js";
import { readPileInCode } from "./pile.js";
import { outsideError, quote } from "./quote.js";
import { Scanner } from "./scanner.js";
import { CONVERSION, WRAPPERS } from "./wrappers.js";

/** @typedef {import("./wrappers.js").Wrapper} Wrapper */
/** @typedef {{text: string, wrapper: Wrapper}} Opening */

const { raw } = String;

const DOUBLE_QUOTED = raw`"[^"\\\n]*(?:\\.[^"\\\n]*)*"`;
const SINGLE_QUOTED = raw`'[^'\\\n]*(?:\\.[^'\\\n]*)*'`;
const STRING = `${DOUBLE_QUOTED}|${SINGLE_QUOTED}`;
/** After a call or before a number, `//` may be Python's division. */
const COMMENT = raw`//(?<!\) *//)(?! *\d).*|# .*|/\*[^]*?(?:\*/|$)`;
/** The closing quote is optional here, so that an unclosed string is searched only once. */
const STRING_OR_COMMENT = new RegExp(`(${DOUBLE_QUOTED}?|${SINGLE_QUOTED}?)|${COMMENT}`, "g");

const END_OF_STATEMENT = /;|[,.](?=\s*$)/y;
/** Rust's `[5; 4]` is four fives. */
const REPETITION = /^[^;]+;[^;]*\w\s*$/;
const MOST_WRAPPERS = 8;

const KEY = raw`(${STRING}|[A-Za-z_]\w*)\s*:`;
const SCALAR = raw`(${STRING}|[-+.\w]+(?=\s*[,}]))`;
const MEMBER_BEFORE_ROW = new RegExp(raw`${KEY}\s*${SCALAR}\s*,`, "y");
const MEMBER_AFTER_ROW = new RegExp(raw`,\s*${KEY}\s*${SCALAR}`, "y");
const KEY_OF_ROW = new RegExp(KEY, "y");
/** @type {Wrapper} */
const OBJECT = {
  open: new RegExp(raw`\{(?=\s*${KEY})`, "y"),
  close: /,?\s*\}/y,
  holdsPiles: false,
};

/** @param {string} key as it is written, in quotes or not */
const isId = (key) => /^["']?id["']?$/i.test(key);

/**
 * Skips an object's other members. Only the id may hold a number, which could otherwise be a pile.
 * @param {Scanner} scanner
 * @param {RegExp} pattern of one member
 */
function skipMembers(scanner, pattern) {
  for (;;) {
    const member = scanner.take(pattern);
    if (!member) return;
    const [, key, value] = member;
    if (!isId(key) && hasFreeNumber(value)) throw outsideError(`${key}: ${value}`);
  }
}

/**
 * @param {Scanner} scanner
 * @returns {Opening | undefined}
 */
function takeOpening(scanner) {
  if (scanner.take(OBJECT.open)) {
    skipMembers(scanner, MEMBER_BEFORE_ROW);
    const [, key] = scanner.take(KEY_OF_ROW) ?? [];
    if (key && isId(key) && scanner.take(/[[{]/y))
      throw new Error("An id is a string or a number.");
    return { text: key ? `{${key}:` : "{", wrapper: OBJECT };
  }
  for (const wrapper of WRAPPERS) {
    const match = scanner.take(wrapper.open);
    if (match) return { text: match[0], wrapper };
  }
  return undefined;
}

/**
 * @param {Scanner} scanner
 * @returns {Opening[]} outermost first; the last one holds the piles
 */
function takeOpenings(scanner) {
  const openings = [];
  for (;;) {
    const opening = takeOpening(scanner);
    if (!opening) break;
    if (openings.length === MOST_WRAPPERS) throw new Error("The list is nested too deeply.");
    openings.push(opening);
  }
  const innermost = openings.at(-1);
  if (innermost?.wrapper.holdsPiles) return openings;

  if (innermost)
    throw new Error(
      `${quote(innermost.text + scanner.rest)} has no list of piles. Write them out.`,
    );
  const [start] = scanner.rest.trim().match(/^[^[({]*.?/) ?? [""];
  throw new Error(
    `${quote(start)} does not start a list that the page reads. Enter the piles alone, such as [1, 2, 3, 7].`,
  );
}

/**
 * @param {Scanner} scanner
 * @param {Opening} opening
 */
function takeClosing(scanner, { text, wrapper }) {
  if (wrapper === OBJECT) skipMembers(scanner, MEMBER_AFTER_ROW);
  if (!scanner.take(wrapper.close))
    throw scanner.rest.trim() ? outsideError(scanner.rest) : unclosedError(text);
  scanner.take(CONVERSION);
}

/** @param {string} opening */
const unclosedError = (opening) =>
  new Error(`${quote(opening)} is never closed. Enter the list up to its closing bracket.`);

/**
 * @param {Scanner} scanner
 * @param {Opening} opening the innermost
 * @returns {string} what stands between the brackets, with its padding
 */
function takeList(scanner, { text, wrapper }) {
  const length = scanner.rest.search(wrapper.close.source);
  if (length < 0) throw unclosedError(text);
  const list = scanner.rest.slice(0, length);
  scanner.skip(length);
  if (text.endsWith("[") && REPETITION.test(list))
    throw new Error(
      `${quote(`${text}${list}]`)} may repeat one pile. Write out each, with commas.`,
    );
  return list;
}

/**
 * @param {string} source
 * @returns {bigint[]} or throws a message for the visitor
 */
export function readLiteral(source) {
  const code = source.replace(STRING_OR_COMMENT, (_, string) => string ?? " ");
  const { label, value } = splitLabel(code.replace(/^\s*return /, ""));
  const scanner = new Scanner(value);
  const openings = takeOpenings(scanner);
  const declaration = [label, ...openings.map(({ text }) => text)].join(" ");

  const innermostFirst = [...openings].reverse();
  const list = takeList(scanner, innermostFirst[0]);
  const stones = splitBracketedList(list).map(readPileInCode);
  for (const opening of innermostFirst) takeClosing(scanner, opening);
  scanner.take(END_OF_STATEMENT);
  if (scanner.rest.trim()) throw outsideError(scanner.rest);

  checkDeclaration(declaration, stones.length);
  return stones;
}
