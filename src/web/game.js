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

const JSON_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i;

/**
 * Splits a row as people type or paste it: bare, or in the brackets of some code or JSON.
 * @param {string} text
 * @returns {string[]}
 */
export function splitRow(text) {
  const row = (text.match(/^[^[\]]*\[([^[\]]*)\][^[\]]*$/)?.[1] ?? text)
    .replaceAll("−", "-")
    .trim();
  if (/\d,\d/.test(row) && /;|\d\s+[-+\d]/.test(row))
    throw new Error("A comma here might be part of a number. Separate all the piles in one way.");
  return row ? row.replace(/\s*[,;]$/, "").split(/\s*[,;]\s*|\s+/) : [];
}

/**
 * @param {string} word a number that the server has found to be whole
 * @returns {bigint}
 */
function exactStone(word) {
  if (/^-?\d+$/.test(word)) return BigInt(word);
  if (Number.isSafeInteger(Number(word))) return BigInt(Number(word));
  throw new Error(`This page cannot show ${word} exactly. Write it in plain digits.`);
}

/**
 * @param {string[]} words
 * @returns {Promise<Game>} or fails with the server's message
 */
export async function solve(words) {
  const row = words.map((word) => (JSON_NUMBER.test(word) ? word : JSON.stringify(word)));
  const response = await fetch("solve", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: `{"stoneValue":[${row}],"includeDp":true,"includeMoves":true,"includeOpenings":true}`,
  }).catch(() => Promise.reject(new Error("The server cannot be reached.")));

  if (!response.ok) {
    /** @type {{detail?: string, pointer?: string}} */
    const problem = await response.json().catch(() => ({}));
    const word = words[Number(problem.pointer?.split("/")[2])];
    const detail = problem.detail ?? `The server answered ${response.status}.`;
    throw new Error(word === undefined ? detail : `Check “${word.slice(0, 40)}”: ${detail}`);
  }
  // No name in an answer holds a digit, so quoting every run of them is safe.
  const answer = JSON.parse((await response.text()).replace(/-?\d+/g, '"$&"'), (name, value) =>
    typeof value === "string" && name !== "winner" ? BigInt(value) : value,
  );
  return { ...answer, stones: words.map(exactStone) };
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
