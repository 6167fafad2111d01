// Reads a row as people type or paste it. Only these shapes are read, and any other text gets a
// message. docs/page.md has the same table.
//
// | Shape | Example |
// | --- | --- |
// | A list | `1, 2, 3, 7`, or a spreadsheet's row or column |
// | A list with a label | `piles: 1, 2, 3, 7` or `row = 1 2 3 7` |
// | A literal in code, or its print-out | `int a[4] = {1, 2, 3, 7};` or `[1. 2. 3. 7.]` |
// | A game's JSON | `{"id": 5, "stoneValue": [1, 2, 3, 7]}` |
// | R's print-out | `[1] 1 2 3 7` |
// | A worked example | `Example 1: Input: stoneValue = [1,2,3,7] Output: "Bob"` |
import { checkDeclaration, splitLabel } from "./label.js";
import { splitList } from "./list.js";
import { readLiteral } from "./literal.js";
import { readPile } from "./pile.js";
import { outsideError, quote } from "./quote.js";

const EXAMPLE_HEADING = /^\s*(?:Example ?\d*[:.]?\s*)?(?=Input\b)/i;
/** The prompt of Python, IPython or R, with the variable's name if its print-out follows. */
const PROMPT = /^\s*(?:>>> |> |In \[\d+\]: |Out\[\d+\]:)(?:[A-Za-z_]\w*\n)?/;
/** R starts each line with the position of its first number. */
const R_LINE = /^\s*\[(\d+)\] +(?=[-"]?[\dNI])/;
const AMOUNT = String.raw`(?:\d+|\d{1,3}(?:,\d\d)*(?:[,.\s]\d{3})+)(?:\.\d+|,00)?`;
/** One unsigned amount in parentheses that are not a call's, such as `(3)` or `(1,200.00)`. */
const ACCOUNTING_NEGATIVE = new RegExp(String.raw`(?<![\w>!])\(\s*${AMOUNT}\s*\)`);

/**
 * Spells minus signs, full-width forms and line breaks one way, and drops writing-direction marks.
 * The full-width comma stays, since it tells `2,400，1,100` from `2,400,1,100`.
 * @param {string} text
 */
const respell = (text) =>
  text
    .replace(/[−–]/g, "-")
    .replace(/(?!，)[！-～]/g, (wide) => wide.normalize("NFKC"))
    .replace(/\r\n?/g, "\n")
    .replace(/\p{Bidi_Control}/gu, "");

/**
 * @param {string} example
 * @returns {string} its input, without the heading, the output and the explanation
 */
function inputOfExample(example) {
  const body = example.replace(EXAMPLE_HEADING, "");
  if (body.split(/\bInput ?[:\n]/i).length > 2)
    throw new Error("There is more than one example. Enter one at a time.");
  return body.split(/\b(?:Output|Explanation) ?[:\n]/i, 1)[0];
}

/**
 * @param {string} printOut
 * @returns {bigint[]}
 */
function readRPrintOut(printOut) {
  const cells = [];
  for (const line of printOut.trim().split("\n")) {
    const [start, position] = line.match(R_LINE) ?? [];
    if (!start) throw outsideError(line);
    const expected = cells.length + 1;
    if (Number(position) !== expected)
      throw new Error(`${quote(line)} should start at [${expected}]. Enter one whole print-out.`);
    for (const cell of line.slice(start.length).trim().split(/\s+/)) cells.push(cell);
  }
  return cells.map(readPile);
}

/**
 * @param {string} text
 * @returns {bigint[]}
 */
function readList(text) {
  const { label, value } = splitLabel(text);
  // One tab or line break after a label is spacing, not a blank cell.
  const list = label ? value.replace(/^ *[\t\n]/, "") : value;
  const cells = splitList(list);
  if (!cells.length) throw new Error("Enter a row of piles, such as 1, 2, 3, 7.");
  checkDeclaration(label, cells.length);
  // In `count: 3` above a column, the label names the first number and not the row.
  const labelsFirstCell = label && /^ *[-+]?\d+ *\n\s*[-+\d]/.test(value);
  if (labelsFirstCell)
    throw new Error(
      `${quote(`${label} ${cells[0]}`)} may not be a pile. Start the column on a line of its own.`,
    );
  return cells.map(readPile);
}

/** @param {string} text */
function refuseAccountingNegative(text) {
  const [amount] = text.match(ACCOUNTING_NEGATIVE) ?? [];
  if (amount)
    throw new Error(`${quote(amount)} may be negative. Write a minus sign, or no parentheses.`);
}

/**
 * @param {string} text
 * @returns {bigint[]}
 */
function readShape(text) {
  if (R_LINE.test(text)) return readRPrintOut(text);
  if (/[[{]/.test(text)) return readLiteral(text);
  refuseAccountingNegative(text);
  return text.includes("(") ? readLiteral(text) : readList(text);
}

/**
 * @param {string} pasted
 * @returns {bigint[]} or throws a message for the visitor
 */
export function readRow(pasted) {
  const text = respell(pasted);
  const row = EXAMPLE_HEADING.test(text) ? inputOfExample(text) : text;
  return readShape(row.replace(PROMPT, ""));
}
