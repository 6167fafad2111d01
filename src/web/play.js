// A game against the server's table, which also says what each move gave away.
import {
  NAMES,
  byId,
  drawPiles,
  drawScores,
  drawTurn,
  element,
  enable,
  piles,
  show,
  verdict,
} from "./draw.js";
import { candidatesAt, takeAt } from "./game.js";

/** @typedef {import("./game.js").Game} Game */
/** @typedef {import("./game.js").Candidate & {turn: number, pile: number, lost: bigint}} Move */

const MOVES_SHOWN = 4;
const PILES_AHEAD = 12;
let leastPageHeight = 0;

/**
 * @param {Game} game
 * @param {Move} move
 * @param {number} side the visitor's: 0 for Alice
 */
function drawMove(game, { turn, pile, take, sum, lost }, side) {
  const who = turn % 2 === side ? "you" : NAMES[turn % 2];
  const judgement = lost
    ? element(
        "span",
        "mistake",
        `That gave away ${lost} of the lead; taking ${takeAt(game, pile)} was best.`,
      )
    : "A best move.";
  return element(
    "li",
    "",
    `Turn ${turn + 1}: ${who} took ${piles(take)} for ${show(sum)}. `,
    judgement,
  );
}

/**
 * @param {Game} game
 * @param {Move[]} moves
 * @param {number} side the visitor's: 0 for Alice
 * @param {number} pile the next one
 */
function draw(game, moves, side, pile) {
  const scores = [0n, 0n];
  for (const { turn, sum } of moves) scores[turn % 2] += sum;
  const left = game.stones.length - pile;
  const lead = scores[0] - scores[1] + (side === 0 ? game.dp[pile] : -game.dp[pile]);
  byId("play-status").textContent = left
    ? `Your move, as ${NAMES[side]}. With best play from here: ${verdict(lead)}.`
    : `Game over: ${verdict(lead)}. With best play from the start: ${verdict(game.scoreDifference)}.`;
  byId("play-scores").replaceChildren(...drawScores(scores));

  const first = Math.max(0, moves.length - MOVES_SHOWN),
    recent = moves.slice(first);
  const board = recent.map((move) =>
    drawTurn(game.stones.slice(move.pile, move.pile + move.take), move.turn),
  );
  if (left)
    board.push(
      drawPiles(
        game.stones.slice(pile, pile + PILES_AHEAD),
        "left",
        `${piles(left)} left${left > PILES_AHEAD ? `, the next ${PILES_AHEAD} shown` : ""}`,
      ),
    );
  byId("board").replaceChildren(...board);
  /** @param {Move[]} some */
  const newestFirst = (some) => some.map((move) => drawMove(game, move, side)).reverse();
  const mistakes = moves.slice(0, first).filter(({ lost }) => lost);
  byId("history").replaceChildren(...newestFirst(recent));
  byId("mistakes").replaceChildren(...newestFirst(mistakes));
  byId("earlier-mistakes").hidden = !mistakes.length;

  for (const take of [1, 2, 3]) enable(`take-${take}`, take <= left);
  for (const id of ["undo", "restart"]) enable(id, moves.length > side);
  NAMES.forEach((name, player) =>
    byId(`as-${name.toLowerCase()}`).setAttribute("aria-pressed", String(player === side)),
  );
}

/** @param {number} pixels */
function setLeastPageHeight(pixels) {
  leastPageHeight = pixels;
  document.body.style.minHeight = `${pixels}px`;
}

/**
 * A page that gets shorter while scrolled to its end slides down, controls and all. So the page is
 * kept long enough to reach the bottom of the window, and no longer.
 */
const holdScrollPosition = () => setLeastPageHeight(scrollY + innerHeight);

/** Gives up the blank space that has scrolled out of sight. */
const releaseBlankSpace = () =>
  setLeastPageHeight(Math.min(leastPageHeight, scrollY + innerHeight));

/**
 * @param {Game} game
 * @param {number} side the visitor's: 0 for Alice
 */
function startGame(game, side) {
  /** @type {Move[]} */
  const moves = [];
  const nextPile = () => moves.reduce((pile, move) => pile + move.take, 0);
  /** @param {number} take ignored if there are not that many piles */
  const move = (take) => {
    const pile = nextPile(),
      candidate = candidatesAt(game, pile)[take - 1];
    if (candidate)
      moves.push({ ...candidate, turn: moves.length, pile, lost: game.dp[pile] - candidate.worth });
  };
  const reply = () => {
    if (moves.length % 2 !== side) move(takeAt(game, nextPile()));
    holdScrollPosition();
    draw(game, moves, side, nextPile());
  };

  for (const take of [1, 2, 3])
    byId(`take-${take}`).onclick = () => {
      move(take);
      reply();
    };
  byId("undo").onclick = () => {
    moves.splice(moves.length % 2 === side ? -2 : -1);
    reply();
  };
  byId("restart").onclick = () => startGame(game, side);
  NAMES.forEach(
    (name, player) => (byId(`as-${name.toLowerCase()}`).onclick = () => startGame(game, player)),
  );
  reply();
}

/** @param {Game} game */
export function showPlay(game) {
  onscroll = releaseBlankSpace;
  startGame(game, 0);
}
