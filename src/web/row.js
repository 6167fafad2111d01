// Reads a row as people type or paste it. A row has one kind of separator, each cell is one whole
// number, and no number is thrown away. Text with two readings gets a message, never a guess.

/**
 * The first of these that a text uses is its separator. Those that cannot be part of a number come
 * first, so that a message quotes `1,200` whole.
 */
const SEPARATORS = ["\n", "\t", ";", ","];
/** Any space but one that binds thousands, as the no-break space of `1 200` does in French. */
const SPACES = /(?!(?<=\d)[^\S ]\d{3}(?!\d))\s+/;
const NUMBER = /^([-+]?(?:0|[1-9]\d*))(?:\.(\d+))?(?:e([-+]?\d{1,2}))?$/i;
const HOW_TO_MEND = "Use one kind of separator between piles, and none for thousands.";

/** @param {string} cell */
const quote = (cell) => `“${cell.length > 30 ? `${cell.slice(0, 30)}…` : cell}”`;

/**
 * Spells minus signs, full-width forms and line breaks one way, and drops writing-direction marks.
 * @param {string} text
 */
const respell = (text) =>
  text
    .replace(/[−–]/g, "-")
    .replace(/[！-～]/g, (wide) => wide.normalize("NFKC"))
    .replace(/\r\n?/g, "\n")
    .replace(/\p{Bidi_Control}/gu, "");

/**
 * Parts the list from the code around it, as in `int a[4] = {1, 2, 3, 7};` or `row = 1 2`.
 * @param {string} text
 * @returns {{list: string, around: string}}
 */
function unwrap(text) {
  const label = text.match(/^\s*\p{L}[^=[({]*(?:\[[^=\]]*\]\s*)*=/u)?.[0] ?? "";
  const value = text.slice(label.length);
  const inner = [...value.matchAll(/[[({]([^[\](){}]*)[\])}]/g)].at(-1);
  if (!inner) return { list: value, around: label };
  return {
    list: inner[1].trim().replaceAll("\n", " "), // between brackets, lines are only layout
    around: `${label}${value.slice(0, inner.index)} ${value.slice(inner.index + inner[0].length)}`,
  };
}

/**
 * @param {string} list
 * @returns {string[]} its cells, blank ones included
 */
function split(list) {
  const bare = list.trim().replace(/[,;]$/, "").trim();
  // White space beside a comma or a semicolon is only padding.
  const gaps = (bare.match(/[\s,;]+/g) ?? []).map((gap) => gap.match(/[,;]/)?.[0] ?? gap).join("");
  const separator = SEPARATORS.find((one) => gaps.includes(one));
  if (!separator) return bare ? bare.split(SPACES) : [];
  if (separator === ",") refuseCommasInNumbers(bare);
  // A tab at either end of a spreadsheet's row stands for a blank cell.
  return (separator === "\t" ? list : bare).split(separator).map((cell) => cell.trim());
}

/**
 * Commas that are all alike separate piles. Where the spacing differs (`1,200, 2,500`) or only the
 * last part has decimals (`1,200.00`), some may be inside numbers. One `7,5` is taken for a slip.
 * @param {string} list
 */
function refuseCommasInNumbers(list) {
  const parts = list.split(/,\s+/);
  const grouped = /^[-+]?\d{1,3}(,\d{2,3})*,\d{3}(\.\d+)?$/;
  const decimal = /^[-+]?[\d.]+,\d+$/;
  const tight = parts.filter((part) => part.includes(","));
  const hasSecondReading =
    parts.length > 1 &&
    tight.every((part) => grouped.test(part) || (decimal.test(part) && tight.length > 1));
  const suspect = (hasSecondReading && tight[0]) || list.match(/(?<![.\d])\d{1,3},\d{3}\.\d+/)?.[0];
  if (suspect) throw new Error(`${quote(suspect)} may be one number or several. ${HOW_TO_MEND}`);
}

/**
 * @param {string} cell
 * @param {number} index
 * @param {string[]} cells
 * @returns {bigint}
 */
function readPile(cell, index, cells) {
  if (!cell) {
    const place = index ? `after ${quote(cells[index - 1])}` : "at the front";
    throw new Error(`A pile is missing ${place}. Fill the gap or remove it.`);
  }
  const number = cell.replace(/^"(.*)"$/, "$1");
  const [, whole, fraction = "", exponent = "0"] = number.match(NUMBER) ?? [];
  if (!whole)
    throw new Error(
      /^[-+]?\d[-\d\s,;.'’]*$/.test(number)
        ? `${quote(cell)} is not one plain number. ${HOW_TO_MEND}`
        : `${quote(cell)} is not a number. Write each pile in digits, such as 7 or -3.`,
    );
  if (/^[-+]?[1-9]\d{0,2}\.\d{3}$/.test(number))
    throw new Error(
      `${quote(cell)} may mean ${Number(number)} or ${whole}${fraction}. Write the pile without a point.`,
    );

  const digits = BigInt(whole + fraction);
  const places = Number(exponent) - fraction.length;
  const scale = 10n ** BigInt(Math.abs(places));
  if (places >= 0) return digits * scale;
  if (digits % scale) throw new Error(`${quote(cell)} has a fraction. Make each pile whole.`);
  return digits / scale;
}

/**
 * Around the list, digits may only be part of a name (`int64`) or declare its length (`a[4] =`).
 * @param {string} around
 * @param {number} length
 */
function refuseStrayNumbers(around, length) {
  const stray = around
    .replace(new RegExp(`^([^=]*)\\b${length}(?=\\s*[\\]>][^=]*=)`), "$1")
    .replace(/[\p{L}_][\p{L}\p{N}_]*/gu, " ")
    .match(/\p{N}+/u);
  if (stray)
    throw new Error(`${quote(stray[0])} lies outside the row. Enter the piles alone, as one list.`);
}

/**
 * @param {string} text
 * @returns {bigint[]} or throws a message for the visitor
 */
export function readRow(text) {
  const { list, around } = unwrap(respell(text));
  const cells = split(list);
  refuseStrayNumbers(around, cells.length);
  if (!cells.length && !/\[\s*\](?!\s*=)/.test(text))
    throw new Error("Enter a row of piles, such as 1, 2, 3, 7.");
  return cells.map(readPile);
}
