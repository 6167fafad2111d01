// Asks the API about a row. All numbers are BigInts, since doubles round beyond 2^53.

/**
 * @typedef {object} Game
 * @property {bigint[]} stones
 * @property {string} winner
 * @property {bigint} scoreDifference
 * @property {{alice: bigint, bob: bigint}} scores
 * @property {bigint[]} dp
 * @property {bigint[]} moves
 * @property {{take: bigint, scoreDifference: bigint}[]} openings
 */

/** @typedef {{take: number, sum: bigint, worth: bigint}} Candidate */

const PATIENCE_SECONDS = 15;
const GARBLED = "The server’s answer was cut short or garbled. Try again.";

/**
 * The server's own `detail` is worded for programmers, and a proxy's refusal has only a status.
 * @param {Response} response
 */
async function explainRefusal(response) {
  const problem = await response.json().catch(() => null);
  if (problem?.code === "out_of_range")
    return "The piles are too large. Ignoring signs, they may add up to 9,223,372,036,854,775,807.";
  if (response.status === 413) return "The row is too long for this server. Use fewer piles.";
  if (response.status === 503) return "The server is busy. Try again in a moment.";
  return `The server failed with status ${response.status}. Try again.`;
}

/**
 * @param {string} text
 * @param {bigint[]} stones
 * @returns {Game}
 */
function readAnswer(text, stones) {
  try {
    // No name in an answer holds a digit, so quoting every run of them is safe.
    const answer = JSON.parse(text.replace(/-?\d+/g, '"$&"'), (name, value) =>
      typeof value === "string" && name !== "winner" ? BigInt(value) : value,
    );
    if (answer.dp.length === stones.length + 1) return { ...answer, stones };
  } catch {
    // The parser's own words would mean nothing to a visitor.
  }
  throw new Error(GARBLED);
}

/**
 * @param {bigint[]} stones
 * @returns {Promise<Game>} or fails with a message for the visitor
 */
export async function solve(stones) {
  const signal = AbortSignal.timeout(PATIENCE_SECONDS * 1000);
  const late = `The server did not answer in ${PATIENCE_SECONDS} seconds. Try again.`;
  /** @param {string} message */
  const failWith = (message) => () => Promise.reject(new Error(signal.aborted ? late : message));

  const response = await fetch("solve", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: `{"stoneValue":[${stones}],"includeDp":true,"includeMoves":true,"includeOpenings":true}`,
    signal,
  }).catch(failWith("The server cannot be reached. Try again."));
  if (!response.ok) throw new Error(await explainRefusal(response));
  return readAnswer(await response.text().catch(failWith(GARBLED)), stones);
}

/**
 * @param {bigint[]} numbers
 * @returns {bigint}
 */
export const sumOf = (numbers) => numbers.reduce((a, b) => a + b, 0n);

/**
 * The legal moves at a pile, with the worth that the server's table gives each.
 * @param {Game} game
 * @param {number} pile
 * @returns {Candidate[]}
 */
export function candidatesAt({ stones, dp }, pile) {
  return [1, 2, 3]
    .filter((take) => pile + take <= stones.length)
    .map((take) => {
      const sum = sumOf(stones.slice(pile, pile + take));
      return { take, sum, worth: sum - dp[pile + take] };
    });
}

/**
 * How many piles the server's table takes at a pile; 0 at the end of the row.
 * @param {Game} game
 * @param {number} pile
 * @returns {number}
 */
export const takeAt = (game, pile) =>
  candidatesAt(game, pile).find(({ worth }) => worth === game.dp[pile])?.take ?? 0;
