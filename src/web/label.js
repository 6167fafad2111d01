// What may stand before a row: a label such as `piles:`, or a declaration such as `int a[4] =`.
import { outsideError, quote } from "./quote.js";

/** Names and types. The bound on their length keeps the search short in a long text. */
const NAMES = String.raw`[\p{L}_$](?:[\p{L}\p{M}\p{N}\s_$.,:&*'-]|<[\w\s:,]*>|\[[\w\s.,;]*\]){0,200}?`;
/** Rules out the operators that end in an equals sign, such as `*=`. */
const END_OF_NAME = String.raw`(?<=[\p{L}\p{M}\p{N}_\]>])`;
const ASSIGNMENT = new RegExp(String.raw`^\s*${NAMES}${END_OF_NAME}\s*(?::?=(?!=)|<-)`, "u");
const CAPTION = new RegExp(String.raw`^\s*(["']?)${NAMES}${END_OF_NAME}\1 ?:(?![:=])`, "u");

/** Digits that are not part of a name, as those of `int64` are. */
const FREE_NUMBER = /(?<![\p{L}\p{M}\p{N}_$])\p{N}+/gu;

/**
 * @param {string} text
 * @returns {{label: string, value: string}} the label is empty if there is none
 */
export function splitLabel(text) {
  const [label] = text.match(ASSIGNMENT) ?? text.match(CAPTION) ?? [""];
  return { label, value: text.slice(label.length) };
}

/** @param {string} text */
export const hasFreeNumber = (text) => text.search(FREE_NUMBER) >= 0;

/**
 * A number before the list must be the list's length, as in `a[4] =` or `array<int, 4>`.
 * @param {string} declaration
 * @param {number} length
 */
export function checkDeclaration(declaration, length) {
  for (const match of declaration.matchAll(FREE_NUMBER)) {
    const [number] = match;
    const rest = declaration.slice(Number(match.index) + number.length);
    const isLength = /^\s*[\]>)]/.test(rest);
    if (!isLength) throw outsideError(number);
    if (number !== String(length))
      throw new Error(
        `The length is declared as ${quote(number)}, but the list has ${length}. Make them agree.`,
      );
  }
}
