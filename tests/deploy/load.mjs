// Usage: load.mjs steady|overload|crowd URL SECONDS. Checks every answer until the time is up or SIGTERM.
import assert from "node:assert/strict";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { ask, forSeconds, hammer, postHead, prepare } from "../support/load.mjs";
import { seededRandom } from "../support/rows.mjs";

const [mode, url, seconds] = process.argv.slice(2);
const random = seededRandom(1);
if (mode === "crowd") {
  // Each upload stalls halfway until all have begun, so that they are really simultaneous.
  const { body, answer } = prepare(random, 20_000);
  const upload = async () => {
    const socket = connect(new URL(url).port, "127.0.0.1");
    socket.write(postHead(body.length, "Connection: close\r\n"));
    socket.write(body.subarray(0, 40_000));
    await sleep(seconds * 1000);
    socket.write(body.subarray(40_000));
    const reply = await text(socket);
    assert.ok(reply.endsWith(answer.toString()), reply);
  };
  await Promise.all(Array.from({ length: 1850 }, upload));
  process.exit();
}

const overload = mode === "overload";
const sizes = overload ? [4, 50_000, 200_000, 3_000_000, 9_000_000] : [4, 4, 1000, 50_000, 300_000];
const games = sizes.map((size) => prepare(random, size, { includeDp: size < 5_000_000 }));

// Clients that never read their tables, which fill the kernel's socket buffers too.
for (let i = 0; overload && i < 300; i++) {
  const { body } = games[1];
  const socket = connect(new URL(url).port, "127.0.0.1")
    .on("error", () => {})
    .pause()
    .unref();
  socket.write(postHead(body.length));
  socket.write(body);
  setTimeout(() => socket.destroy(), seconds * 500).unref();
}

let stopped = false;
process.on("SIGTERM", () => (stopped = true));
const inTime = forSeconds(Number(seconds));
const counts = await hammer(
  overload ? 24 : 8,
  () => inTime() && !stopped,
  (agent) =>
    ask(url, games[random(0, games.length - 1)], { agent, refusals: overload ? [413, 503] : [] }),
);
console.log(`${mode}: ${JSON.stringify(counts)}`);
assert.ok(counts[200] > 0 && (overload ? counts[503] > 0 : stopped));
