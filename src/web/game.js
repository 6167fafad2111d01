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

/**
 * What is inside the brackets of pasted code or JSON, such as `int a[4] = {1, 2, 3, 7};`.
 * @param {string} text
 * @returns {string}
 */
function unwrap(text) {
  const value = text.replace(/^[a-z][^=]*=/i, "");
  const inner = [...value.matchAll(/[[({]([^[\](){}]*)[\])}]/g)].at(-1);
  if (!inner) return value;
  const outside = value.slice(0, inner.index) + value.slice(inner.index + inner[0].length);
  if (/\b\d/.test(outside))
    throw new Error("Some numbers lie outside the brackets. Enter one row.");
  return inner[1];
}

/**
 * Splits a row as people type or paste it. The server judges the numbers themselves.
 * @param {string} text
 * @returns {string[]}
 */
export function splitRow(text) {
  const row = unwrap(text.trim()).replace(/[−–]/g, "-").trim().replace(/[,;]$/, "").trim();
  const chunks = row.split(/,?[\s;]+/);
  const mayBeOneNumber = /^-?(\d+(,\d+)?|\d{1,3}(,\d{3})+)$/;
  if (chunks.length > 1 && /\d,\d/.test(row) && chunks.every((chunk) => mayBeOneNumber.test(chunk)))
    throw new Error("A comma here might be part of a number. Separate all the piles in one way.");

  const words = row ? row.split(/\s*[,;]\s*|\s+/) : [];
  const stray = words.find((word) => !/^[-+.\d][-+.\de]*$/i.test(word));
  if (stray === "") throw new Error("A pile is missing between two separators.");
  if (stray) throw new Error(`“${stray.slice(0, 40)}” is not a number.`);
  return words;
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
  const response = await fetch("solve", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: `{"stoneValue":[${words}],"includeDp":true,"includeMoves":true,"includeOpenings":true}`,
  }).catch(() => Promise.reject(new Error("The server cannot be reached.")));

  if (!response.ok) {
    /** @type {{detail?: string}} */
    const problem = await response.json().catch(() => ({}));
    throw new Error(problem.detail ?? `The server answered ${response.status}.`);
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
