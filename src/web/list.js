// Splits a list into cells. A list has one kind of separator, and none that may be inside a number.
import { HOW_TO_SEPARATE } from "./pile.js";
import { quote } from "./quote.js";

const LINE_BREAK = /\n/;
const TAB = /\t/;
const COMMA = /[,，、]/;
/**
 * The first of these that a list uses is its separator. Those that cannot be part of a number come
 * first, so that a message quotes `1,200` whole.
 */
const SEPARATORS = [LINE_BREAK, TAB, /;/, COMMA];
/** Any space but one that binds thousands, as the no-break space of `1 200` does in French. */
const SPACES = /(?!(?<=\d)[\u00a0\u2000-\u200a\u202f]\d{3}(?!\d))\s+/;
const GAP = /([\s,，、;]+)/;
const PUNCTUATION = /[,，、;]/;

/**
 * @typedef {object} Gap what stands between two cells
 * @property {string} before
 * @property {string} spelling the separator with its padding
 * @property {string} after
 */

/**
 * @param {string} list
 * @returns {Gap[]}
 */
function gapsOf(list) {
  const pieces = list.split(GAP);
  const gaps = [];
  for (let i = 1; i < pieces.length; i += 2)
    gaps.push({ before: pieces[i - 1], spelling: pieces[i], after: pieces[i + 1] });
  return gaps;
}

/**
 * @param {Gap[]} gaps
 * @returns {RegExp}
 */
function separatorOf(gaps) {
  // A single cell counts as a column, so that a blank cell above it is noticed.
  if (!gaps.length) return LINE_BREAK;
  // White space beside a comma or a semicolon is only padding.
  const used = gaps.map(({ spelling }) => spelling.match(PUNCTUATION)?.[0] ?? spelling).join("");
  return SEPARATORS.find((separator) => separator.test(used)) ?? SPACES;
}

/** @param {Gap} gap */
const mayGroupThousands = ({ before, spelling, after }) =>
  /^[,， \u3000]$/.test(spelling) && /^[-+]?\d{1,3}$/.test(before) && /^\d{3}(\.\d+)?$/.test(after);

/**
 * A number has one decimal comma at most, so its neighbours must be spelled in another way.
 * @param {Gap} gap
 * @param {number} index
 * @param {Gap[]} gaps
 */
const mayBeDecimalComma = ({ spelling, after }, index, gaps) =>
  spelling === "," &&
  /^\d+$/.test(after) &&
  gaps[index - 1]?.spelling !== "," &&
  gaps[index + 1]?.spelling !== ",";

/**
 * Separators that are all spelled alike lie between piles. Where they differ, as in
 * `1,200, 2,500`, the tighter ones may lie inside numbers.
 * @param {Gap[]} gaps
 * @returns {Gap | undefined}
 */
function findGapInNumber(gaps) {
  const thousands = gaps.filter(mayGroupThousands);
  const spelledAlike = gaps.every(({ spelling }) => spelling === gaps[0].spelling);
  // In `1,200.00`, decimals on the second part alone suggest that the two are one number.
  if (spelledAlike) return thousands.find(({ after }) => after.includes("."));
  if (thousands.length) return thousands[0];
  // A single comma with no space, as in `1, 2, 7,5`, is taken for a slip.
  const tightCommas = gaps.filter(({ spelling }) => spelling === ",");
  return tightCommas.length > 1 ? gaps.find(mayBeDecimalComma) : undefined;
}

/** @param {Gap[]} gaps */
function refuseGapsInNumbers(gaps) {
  const gap = findGapInNumber(gaps);
  if (!gap) return;
  const number = gap.before + gap.spelling + gap.after;
  throw new Error(`${quote(number)} may be one number or several. ${HOW_TO_SEPARATE}`);
}

/** @param {string[]} cells */
function refuseBlankCells(cells) {
  const blank = cells.indexOf("");
  if (blank < 0) return;
  const place = blank ? `after ${quote(cells[blank - 1])}` : "at the front";
  throw new Error(`A pile is missing ${place}. Fill the gap or remove it.`);
}

/**
 * @param {string} list
 * @returns {string[]} its cells, or throws a message for the visitor
 */
export function splitList(list) {
  if (/\.\.\.|…/.test(list)) throw new Error("“…” stands for piles left out. Enter every pile.");
  const bare = list
    .trim()
    .replace(/[,，、;]$/, "")
    .trim();
  if (!bare) return [];
  const gaps = gapsOf(bare);
  const separator = separatorOf(gaps);
  // A tab at either end of a spreadsheet's row stands for a blank cell.
  const cells = (separator === TAB ? list : bare).split(separator).map((cell) => cell.trim());
  // Trimming has hidden the blank first cell of a column.
  if (separator === LINE_BREAK && /^[^\S\n]*\n/.test(list)) cells.unshift("");
  refuseBlankCells(cells);
  // A cell that holds a second kind of separator gets a better message when it is read as a pile.
  const hasOneKind = cells.length === gaps.length + 1;
  if (hasOneKind) refuseGapsInNumbers(gaps);
  return cells;
}

/**
 * @param {string} list
 * @returns {boolean} whether spaces pad every number to one width, as numpy's do
 */
function isAligned(list) {
  if (/[,\t]/.test(list)) return false;
  const fields = list.replaceAll("\n", "").split(/(?<=\S) /);
  return fields.every((field) => field.length === fields[0].length);
}

/**
 * Between brackets, line breaks and alignment are layout, not a second spelling of the separator.
 * @param {string} list
 * @returns {string[]} its cells, or throws a message for the visitor
 */
export function splitBracketedList(list) {
  if (isAligned(list)) return splitList(list.replace(/[ \n]+/g, " "));
  const lines = list.split("\n").map((line) => line.trim());
  const text = lines.filter(Boolean).join("\n");
  const commasAreTight = /,\S/.test(text) && !/,[^\S\n]/.test(text);
  const joined = commasAreTight ? text.replace(/\n?,\n?/g, ",") : text;
  return splitList(joined.replaceAll("\n", " "));
}
