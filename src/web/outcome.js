// The winner, and the optimal game drawn on a window of the row.
import { byId, drawScores, drawTurn, inputById, piles, verdict } from "./draw.js";

const TURNS_SHOWN = 12;

/** @param {import("./game.js").Game} game */
export function showOutcome(game) {
  const { stones, moves, scores, scoreDifference, openings, winner } = game;
  byId("verdict").textContent = winner === "Tie" ? "It is a tie" : verdict(scoreDifference);
  byId("verdict").className = winner.toLowerCase();
  byId("scores").replaceChildren(...drawScores([scores.alice, scores.bob]));
  const worths = openings.map(
    (opening) => `${piles(opening.take)}, ${verdict(opening.scoreDifference)}`,
  );
  byId("openings").textContent = worths.length
    ? `If Alice opens with ${worths.join("; with ")}.`
    : "The row is empty, so nobody scores.";

  const starts = [0];
  for (const take of moves) starts.push(starts[starts.length - 1] + Number(take));
  const slider = inputById("turn-slider");
  slider.max = String(Math.max(0, moves.length - TURNS_SHOWN));
  slider.value = "0";
  byId("turn-window").hidden = moves.length <= TURNS_SHOWN;

  const draw = () => {
    const first = slider.valueAsNumber,
      last = Math.min(first + TURNS_SHOWN, moves.length);
    const turns = [];
    for (let turn = first; turn < last; turn++)
      turns.push(drawTurn(stones.slice(starts[turn], starts[turn + 1]), turn));
    byId("turns").replaceChildren(...turns);
    const [from, to, all] = [first + 1, last, moves.length].map((count) =>
      count.toLocaleString("en"),
    );
    byId("turn-range").textContent = `Turns ${from} to ${to} of ${all}`;
  };
  slider.oninput = draw;
  draw();
}
