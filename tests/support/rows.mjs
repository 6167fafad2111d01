// Seeded rows, and their answers by the textbook recurrence.

/** Returns a function that gives whole numbers from `least` to `most`. */
export function seededRandom(seed) {
  let state = (Math.imul(seed, 0x9e3779b1) | 1) >>> 0;
  const next = () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
  return (least, most) => least + Math.floor((next() + next() / 2 ** 32) * (most - least + 1));
}

export const randomRow = (random, length, top = 1000) =>
  Array.from({ length }, () => random(-top, top));

/** The exact text that the server must send, for rows whose sums stay below 2^53. */
export function expectedAnswer({ stoneValue: row, includeDp, includeMoves, includeOpenings }) {
  const dp = new Array(row.length + 1).fill(0);
  const leads = (i) => {
    const found = [];
    for (let k = 1, sum = 0; k <= 3 && i + k <= row.length; k++)
      found.push((sum += row[i + k - 1]) - dp[i + k]);
    return found;
  };
  for (let i = row.length - 1; i >= 0; i--) dp[i] = Math.max(...leads(i));
  const moves = [];
  for (let i = 0; includeMoves && i < row.length; i += moves.at(-1))
    moves.push(leads(i).indexOf(dp[i]) + 1);

  const total = row.reduce((a, b) => a + b, 0);
  const answer = {
    winner: ["Bob", "Tie", "Alice"][Math.sign(dp[0]) + 1],
    scoreDifference: dp[0],
    scores: { alice: (total + dp[0]) / 2, bob: (total - dp[0]) / 2 },
    ...(includeDp && { dp }),
    ...(includeMoves && { moves }),
    ...(includeOpenings && {
      openings: leads(0).map((lead, k) => ({ take: k + 1, scoreDifference: lead })),
    }),
  };
  return JSON.stringify(answer) + "\n";
}
