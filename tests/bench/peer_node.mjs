// Node's http with JSON.parse, and the same rolling recurrence as stonegame.
import { createServer } from "node:http";

function solve(stones) {
  let best = 0,
    next = 0,
    afterNext = 0,
    total = 0;
  for (let i = stones.length - 1; i >= 0; i--) {
    if (!Number.isInteger(stones[i])) throw new Error("not a stone");
    const opponent = Math.min(best, next, afterNext);
    total += stones[i];
    afterNext = next;
    next = best;
    best = total - opponent;
  }
  const lead = 2 * best - total;
  const winner = lead > 0 ? "Alice" : lead < 0 ? "Bob" : "Tie";
  return { winner, scoreDifference: lead, scores: { alice: best, bob: total - best } };
}

const server = createServer((request, response) => {
  const pieces = [];
  request.on("data", (piece) => pieces.push(piece));
  request.on("end", () => {
    try {
      const answer = solve(JSON.parse(Buffer.concat(pieces).toString()).stoneValue);
      response.setHeader("Content-Type", "application/json");
      response.end(JSON.stringify(answer) + "\n");
    } catch {
      response.writeHead(400).end();
    }
  });
});
server.listen(0, "127.0.0.1", () =>
  console.error(JSON.stringify({ port: server.address().port, version: process.versions.node })),
);
