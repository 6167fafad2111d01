// Reads one cell as a whole number, with no rounding.
import { INVISIBLE, quote } from "./quote.js";

const NUMBER = /^([-+]?(?:0|[1-9]\d*))(?:\.(\d+))?(?:e([-+]?\d{1,2}))?$/i;
/** `1.200` is twelve hundred in German. */
const POINT_BEFORE_THOUSANDS = /^[-+]?[1-9]\d{0,2}\.\d{3}$/;
/** Far more than any pile has. The time to convert a number grows faster than its length. */
const MOST_CHARACTERS = 1000;

/** Code may group digits (`1_000`), end in a point (numpy's `7.`) or name a type (`7L`, `7i64`). */
const NUMBER_IN_CODE =
  /^([-+]?\d(?:[\d_']*\d)?)(?:(\.\d+)|\.)?(e[-+]?\d+)?(?:_?[iuf](?:8|16|32|64|128|size)|u?l{0,2}|[nf])$/i;
const NUMPY_SCALAR = /^np\.(?:u?int|float)\d+\((.*)\)$/;

export const HOW_TO_SEPARATE = "Use one kind of separator between piles, and none for thousands.";

/**
 * @param {string} text a cell that is not a number
 * @returns {string} why it is not, and how to mend it
 */
function faultOf(text) {
  if (INVISIBLE.test(text)) return "has an invisible character. Delete it, or retype the pile.";
  if (/^[-+]?0\d+$/.test(text))
    return "starts with a zero. Write piles with no zeros in front and no separator for thousands.";
  if (/^"?[-+]?\d[-\d\s,，;.'’]*$/.test(text)) return `is not one plain number. ${HOW_TO_SEPARATE}`;
  return "is not a number. Write each pile in digits, such as 7 or -3.";
}

/**
 * @param {string} cell
 * @returns {bigint} or throws a message for the visitor
 */
export function readPile(cell) {
  const number = cell.replace(/^(["'])(.*)\1$/, "$2");
  const [, whole, fraction = "", exponent = "0"] = number.match(NUMBER) ?? [];
  if (!whole) throw new Error(`${quote(cell)} ${faultOf(number)}`);
  if (number.length > MOST_CHARACTERS) throw new Error(`${quote(cell)} has too many digits.`);
  if (POINT_BEFORE_THOUSANDS.test(number))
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
 * @param {string} cell of a literal
 * @returns {bigint} or throws a message for the visitor
 */
export function readPileInCode(cell) {
  const match = cell.replace(NUMPY_SCALAR, "$1").match(NUMBER_IN_CODE);
  if (!match) return readPile(cell);
  const [, whole, fraction = "", exponent = ""] = match;
  return readPile(whole.replace(/[_']/g, "") + fraction + exponent);
}
