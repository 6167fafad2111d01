// Pieces that the sections share. Text reaches the page only as text nodes.
import { sumOf } from "./game.js";

export const NAMES = ["Alice", "Bob"];

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const inputById = (id) => /** @type {HTMLInputElement} */ (byId(id));

/**
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 * @returns {HTMLElement}
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * Unlike `disabled`, this leaves the keyboard's focus where it is.
 * @param {string} id
 * @param {boolean} enabled
 */
export const enable = (id, enabled) => byId(id).setAttribute("aria-disabled", String(!enabled));

/** @param {bigint} number */
export const show = (number) => String(number).replace("-", "−");

/** @param {number | bigint} count */
export const piles = (count) =>
  `${count.toLocaleString("en")} ${Number(count) === 1 ? "pile" : "piles"}`;

/** @param {bigint} lead Alice's */
export const verdict = (lead) =>
  lead === 0n ? "a tie" : lead > 0n ? `Alice wins by ${lead}` : `Bob wins by ${-lead}`;

/** @param {bigint[]} scores Alice's and Bob's */
export const drawScores = (scores) =>
  NAMES.map((name, player) =>
    element("span", name.toLowerCase(), `${name} ${show(scores[player])}`),
  );

/**
 * @param {bigint[]} stones
 * @param {string} className
 * @param {string} caption
 */
export function drawPiles(stones, className, caption) {
  const drawn = stones.map((stone) => element("span", "pile", show(stone)));
  return element(
    "li",
    `turn ${className}`,
    element("div", "piles", ...drawn),
    element("small", "", caption),
  );
}

/**
 * @param {bigint[]} stones
 * @param {number} turn counted from 0
 */
export function drawTurn(stones, turn) {
  const name = NAMES[turn % 2],
    sum = sumOf(stones);
  return drawPiles(stones, name.toLowerCase(), `${name} ${sum > 0n ? "+" : ""}${show(sum)}`);
}
