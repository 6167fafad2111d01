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
/** @typedef {import("./game.js").Candidate & {pile: number}} Move */

const MOVES_SHOWN = 4;
const PILES_AHEAD = 12;

/**
 * @param {Game} game
 * @param {Move} move
 * @param {string} who
 */
function drawMove(game, { pile, take, sum, worth }, who) {
  const lost = game.dp[pile] - worth;
  const judgement = lost
    ? element(
        "span",
        "mistake",
        `That gave away ${lost} of the lead; taking ${takeAt(game, pile)} was best.`,
      )
    : "A best move.";
  return element("li", "", `${who} took ${piles(take)} for ${show(sum)}. `, judgement);
}

/**
 * @param {Game} game
 * @param {Move[]} moves
 * @param {number} side the visitor's: 0 for Alice
 * @param {number} pile the next one
 */
function draw(game, moves, side, pile) {
  const scores = [0n, 0n];
  moves.forEach((move, turn) => (scores[turn % 2] += move.sum));
  const left = game.stones.length - pile;
  const lead = scores[0] - scores[1] + (side === 0 ? game.dp[pile] : -game.dp[pile]);
  byId("play-status").textContent = left
    ? `Your move, as ${NAMES[side]}. With best play from here: ${verdict(lead)}.`
    : `Game over: ${verdict(lead)}. With best play from the start: ${verdict(game.scoreDifference)}.`;
  byId("play-scores").replaceChildren(...drawScores(scores));

  const first = Math.max(0, moves.length - MOVES_SHOWN),
    recent = moves.slice(first);
  const board = recent.map((move, i) =>
    drawTurn(game.stones.slice(move.pile, move.pile + move.take), first + i),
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
  const history = recent.map((move, i) =>
    drawMove(game, move, (first + i) % 2 === side ? "You" : NAMES[1 - side]),
  );
  byId("history").replaceChildren(...history.reverse());

  for (const take of [1, 2, 3]) enable(`take-${take}`, take <= left);
  enable("undo", moves.length > side);
  NAMES.forEach((name, player) =>
    byId(`as-${name.toLowerCase()}`).setAttribute("aria-pressed", String(player === side)),
  );
}

/**
 * @param {Game} game
 * @param {number} side the visitor's: 0 for Alice
 */
export function showPlay(game, side = 0) {
  /** @type {Move[]} */
  const moves = [];
  const nextPile = () => moves.reduce((pile, move) => pile + move.take, 0);
  /** @param {number} take ignored if there are not that many piles */
  const move = (take) => {
    const pile = nextPile(),
      candidate = candidatesAt(game, pile)[take - 1];
    if (candidate) moves.push({ ...candidate, pile });
  };
  const reply = () => {
    if (moves.length % 2 !== side) move(takeAt(game, nextPile()));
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
  NAMES.forEach(
    (name, player) => (byId(`as-${name.toLowerCase()}`).onclick = () => showPlay(game, player)),
  );
  reply();
}
