// Real pooled clients, which never retry here, lose no request below the limit or at half as many
// again. POOL_MEMORY_MIB sets the container's size, and POOL_PAUSE_SECONDS the longest pause.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { forSeconds, metric, prepare } from "../support/load.mjs";
import { seededRandom } from "../support/rows.mjs";
import { program, startCommand, withMemoryLimit } from "../support/server.mjs";

const memoryMiB = Number(process.env.POOL_MEMORY_MIB ?? 128);
const longestPause = Number(process.env.POOL_PAUSE_SECONDS ?? 1.5);
const random = seededRandom(1);
const game = prepare(random, 200);

async function withFetch(url, clients, pause, seconds) {
  const going = forSeconds(seconds);
  const counts = { answered: 0, lost: 0 };
  const client = async () => {
    while (going()) {
      const text = await fetch(`${url}/solve`, { method: "POST", body: game.body })
        .then((response) => response.text())
        .catch(String);
      counts[text === game.answer.toString() ? "answered" : "lost"]++;
      if (pause) await sleep(random(0, pause * 1000));
    }
  };
  await Promise.all(Array.from({ length: clients }, client));
  return counts;
}

async function withUrllib3(url, clients, pause, seconds) {
  const args = [
    "tests/stress/urllib3_pool.py",
    url,
    clients,
    pause,
    seconds,
    game.body,
    game.answer,
  ];
  // Debian's own Python, which has its packages.
  const { stdout } = await promisify(execFile)("/usr/bin/python3", args.map(String));
  return JSON.parse(stdout);
}

for (const [name, run] of Object.entries({ fetch: withFetch, urllib3: withUrllib3 }))
  for (const share of [0.95, 1.5])
    for (const pause of [0, longestPause])
      test(`${name}, ${pause ? "pausing" : "busy"}, at ${share} of the limit`, async (context) => {
        const server = await startCommand(...withMemoryLimit(memoryMiB, [program, "--port", "0"]));
        context.after(() => server.stop());
        const clients = Math.floor(server.started.max_connections * share);
        const counts = await run(server.url, clients, pause, 1.5 + pause);
        const dropped = await metric(server.url, "http_connections_dropped_total");
        context.diagnostic(JSON.stringify({ clients, ...counts, dropped }));
        assert.ok(counts.answered >= clients);
        assert.equal(counts.lost, 0);
      });
