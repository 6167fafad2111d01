// The table filling from right to left, drawn in a window that follows the current pile.
import { byId, element, enable, inputById, piles, show, verdict } from "./draw.js";
import { candidatesAt, takeAt } from "./game.js";

/** @typedef {import("./game.js").Game} Game */

const STEP_MS = 900;
const CELL_GAP_PIXELS = 4;
const slider = inputById("step-slider");
let timer = 0;

/**
 * As many columns as fit, and at least a pile and the three cells that it reads.
 * @param {Game} game
 * @param {number} pile
 * @param {number} digits the longest number's
 * @returns {number[]}
 */
function columnsAround({ dp }, pile, digits) {
  const columnPixels = Math.max(47, digits * 9.7 + 15) + CELL_GAP_PIXELS;
  const fit = Math.max(
    4,
    Math.floor(((byId("table").parentElement?.clientWidth ?? 0) - 48) / columnPixels),
  );
  const count = Math.min(fit, dp.length);
  const first = Math.max(0, Math.min(pile - ((count - 4) >> 1), dp.length - count));
  return Array.from({ length: count }, (_, column) => first + column);
}

/**
 * @param {Game} game
 * @param {number} pile
 * @param {number[]} columns
 */
function drawCells(game, pile, columns) {
  const kept = pile + takeAt(game, pile);
  /** @param {number} i */
  const role = (i) =>
    i < pile ? "empty" : i === pile ? "current" : i === kept ? "kept" : i <= pile + 3 ? "read" : "";
  /** @type {(className: string, title: string, cell: (i: number) => [string, string]) => Node} */
  const row = (className, title, cell) =>
    element(
      "tr",
      className,
      element("th", "", title),
      ...columns.map((i) => element("td", ...cell(i))),
    );

  byId("table").replaceChildren(
    row("indexes", "i", (i) => ["", String(i)]),
    row("stones", "pile", (i) => [
      i >= pile && i < kept ? "taken" : "",
      i < game.stones.length ? show(game.stones[i]) : "end",
    ]),
    row("leads", "dp", (i) => [role(i), i < pile ? "" : show(game.dp[i])]),
    row("marks", "", (i) => [role(i), i > pile && i <= pile + 3 ? `take ${i - pile}` : "\u00a0"]),
  );
}

/**
 * @param {Game} game
 * @param {number} pile
 */
function drawCandidates(game, pile) {
  const kept = takeAt(game, pile);
  /** @param {bigint} number */
  const term = (number) => (number < 0n ? `(${show(number)})` : show(number));
  const cards = candidatesAt(game, pile).map(({ take, sum, worth }) => {
    const taken = game.stones
      .slice(pile, pile + take)
      .map(term)
      .join(" + ");
    return element(
      "li",
      take === kept ? "kept" : "",
      element("b", "", `Take ${take}${take === kept ? " ✓ kept" : ""}`),
      element("code", "", `${taken} − dp[${pile + take}]`),
      element("code", "", `${show(sum)} − ${term(game.dp[pile + take])} = ${show(worth)}`),
    );
  });
  byId("candidates").replaceChildren(...cards);

  const cell = `dp[${pile}] = ${show(game.dp[pile])}`;
  byId("step-note").textContent =
    (kept
      ? `At pile ${pile} it is best to take ${piles(kept)}, so ${cell}.`
      : `With no piles left nobody gains, so ${cell}.`) +
    (pile === 0 ? ` Alice moves first, so that is her lead: ${verdict(game.dp[0])}.` : "");
}

/** Where the columns overflow, puts the current cell first, so that those it reads follow it. */
function scrollToCurrent() {
  const [title, current] = [...byId("table").querySelectorAll(".leads th, .leads .current")].map(
    (cell) => cell.getBoundingClientRect(),
  );
  byId("table").parentElement?.scrollBy(current.left - title.right - CELL_GAP_PIXELS, 0);
}

function pause() {
  clearInterval(timer);
  timer = 0;
  byId("run").textContent = "Play";
}

/** @param {Game} game */
export function showTable(game) {
  const count = game.stones.length;
  const digits = [...game.stones, ...game.dp].reduce(
    (most, number) => Math.max(most, String(number).length),
    3,
  );
  byId("table").style.setProperty("--digits", String(digits));

  /** @param {number} filled */
  const goTo = (filled) => {
    slider.value = String(filled); // which clamps it
    const pile = count - slider.valueAsNumber;
    drawCells(game, pile, columnsAround(game, pile, digits));
    scrollToCurrent();
    drawCandidates(game, pile);
    enable("back", pile < count);
    enable("step", pile > 0);
    if (pile === 0) pause();
  };
  /** @param {number} steps */
  const byHand = (steps) => () => {
    pause();
    goTo(slider.valueAsNumber + steps);
  };

  slider.max = String(count);
  slider.oninput = byHand(0);
  byId("back").onclick = byHand(-1);
  byId("step").onclick = byHand(1);
  byId("run").onclick = () => {
    if (timer) return pause();
    byId("run").textContent = "Pause";
    timer = setInterval(() => goTo(slider.valueAsNumber + 1), STEP_MS);
    goTo(slider.valueAsNumber === count ? 0 : slider.valueAsNumber + 1);
  };
  onresize = () => goTo(slider.valueAsNumber);
  pause();
  goTo(0);
}
