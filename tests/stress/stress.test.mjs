// What must hold under overload, abuse and restarts. Each test prints what it measured.
import assert from "node:assert/strict";
import { once } from "node:events";
import { Agent } from "node:http";
import { connect } from "node:net";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import {
  ask,
  forSeconds,
  hammer,
  idleCrowd,
  metric,
  post,
  postHead,
  prepare,
} from "../support/load.mjs";
import { seededRandom } from "../support/rows.mjs";
import { startServer } from "../support/server.mjs";

const random = seededRandom(1);
const small = prepare(random, 4);
const medium = prepare(random, 50_000, { includeDp: true, includeMoves: true });
const large = prepare(random, 600_000, { includeDp: true });

function serverTest(name, flags, body) {
  test(name, async (context) => {
    const server = await startServer(...flags);
    try {
      const figures = await body(server);
      context.diagnostic(
        JSON.stringify(figures, (_, value) => (value?.toFixed ? +value.toFixed(1) : value)),
      );
    } finally {
      assert.equal(await server.stop(), 0);
    }
  });
}

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Resident MiB once the server has had time to give its spare memory back. */
async function restingMemory(server) {
  const inTime = forSeconds(12);
  await sleep(1500);
  while (inTime() && server.memory("VmRSS") > 10) await sleep(100);
  assert.equal(await metric(server.url, "memory_budget_used_bytes"), 0);
  return server.memory("VmRSS");
}

serverTest("twelve 40 MB uploads at a time", ["--max-memory", "256M"], async (server) => {
  const upload = prepare(random, 9_110_000);
  const seconds = 8;
  const neighbour = new Worker(new URL("neighbour.mjs", import.meta.url), {
    workerData: { url: server.url, seconds },
  });
  const [statuses, [slowestSmallMs]] = await Promise.all([
    hammer(12, forSeconds(seconds), (agent) => ask(server.url, upload, { agent, refusals: [503] })),
    once(neighbour, "message"),
  ]);
  const figures = {
    statuses,
    slowestSmallMs,
    peakMiB: server.memory("VmHWM"),
    restMiB: await restingMemory(server),
  };
  assert.ok(
    statuses[200] > 0 && statuses[503] > 0 && figures.peakMiB <= 288 && figures.restMiB <= 10,
    JSON.stringify(figures),
  );
  return figures;
});

serverTest("probes on new connections beside a giant row", ["--threads", "2"], async (server) => {
  // An idle connection on the other worker makes a tie, which the giant's worker would win.
  const agent = new Agent({ keepAlive: true });
  const giant = prepare(random, 14_000_000, { includeMoves: true });
  await ask(server.url, small, { agent });
  const [idle] = await idleCrowd(server.port, 1);
  const prober = new Worker(new URL("neighbour.mjs", import.meta.url), {
    workerData: { url: server.url, seconds: 3 },
  });
  const [, [slowestMs]] = await Promise.all([
    hammer(1, forSeconds(3.5), () => ask(server.url, giant, { agent })),
    once(prober, "message"),
  ]);
  idle.destroy();
  agent.destroy();
  return { slowestMs };
});

serverTest("ten million stones with their table", [], async (server) => {
  await ask(server.url, prepare(random, 10_000_000, { includeDp: true }));
  const bytesPerStone = (server.memory("VmHWM") * 2 ** 20) / 10_000_000;
  assert.ok(bytesPerStone <= 16, `${bytesPerStone}`);
  return { bytesPerStone };
});

serverTest("60 MB of nonsense", [], async (server) => {
  const milliseconds = {};
  for (const [start, fill] of [
    ["[", "{},"],
    ['{"games":[', "{},"],
    ["[", "["],
    ['{"', "k"],
    ["[", "9"],
  ]) {
    const body = Buffer.concat([Buffer.from(start), Buffer.alloc(60e6, fill)]);
    const path = start.includes("games") ? "/solve/batch" : "/solve";
    milliseconds[start + fill] = await timed(async () =>
      assert.equal((await post(server.url, body, { path })).status, 400),
    );
  }
  assert.ok(server.memory("VmHWM") < 100);
  return { milliseconds, peakMiB: server.memory("VmHWM") };
});

serverTest("4,000 idle connections leave nothing behind", [], async (server) => {
  const idle = await idleCrowd(server.port, 4000);
  await ask(server.url, small);
  assert.ok((await metric(server.url, "http_open_connections")) > 4000);
  for (const socket of idle) socket.destroy();
  const restMiB = await restingMemory(server);
  assert.ok(restMiB <= 10, `${restMiB} MiB`);
  return { restMiB };
});

serverTest("a million lines of ten stones", [], async (server) => {
  const games = Array.from({ length: 1000 }, () => prepare(random, 10));
  const repeated = (text) => Buffer.from(games.map(text).join("").repeat(1000));
  const reply = await post(
    server.url,
    repeated(({ body }) => `${body}\n`),
    { path: "/solve/lines" },
  );
  assert.ok(reply.body.equals(repeated(({ answer }) => answer)));
  const bytesPerGame = (server.memory("VmHWM") * 2 ** 20) / 1e6;
  assert.ok(bytesPerGame <= 200, `${bytesPerGame}`);
  return { bytesPerGame };
});

serverTest("a million bad lines", [], async (server) => {
  const milliseconds = {};
  for (const count of [100_000, 1_000_000])
    milliseconds[count] = await timed(async () => {
      const body = "[1]\n" + "[1,2.5,\n".repeat(count - 1);
      const reply = await post(server.url, body, { path: "/solve/lines" });
      assert.equal(reply.headers["x-refused-games"], `${count - 1}`);
    });
  assert.ok(server.memory("VmHWM") < 200);
  return { milliseconds, peakMiB: server.memory("VmHWM") };
});

test("a hundred shutdowns under load", async (context) => {
  let answers = 0;
  let resets = 0;
  for (let round = 0; round < 100; round++) {
    const server = await startServer();
    let listening = true;
    const load = hammer(
      16,
      () => listening,
      (agent) =>
        ask(server.url, [small, small, medium, large][random(0, 3)], { agent }).catch((error) => {
          // A connection that Linux made as the port closed is reset before any answer.
          if (error.begun || !["ECONNREFUSED", "ECONNRESET", "EPIPE"].includes(error.code))
            throw error;
          listening = false;
          return error.code;
        }),
    );
    await sleep(random(20, 80));
    const [code, counts] = await Promise.all([server.stop(), load]);
    assert.equal(code, 0, server.log.join("\n"));
    assert.ok(!server.log.join().includes("timed out"), server.log.join("\n"));
    answers += counts[200] ?? 0;
    resets += (counts.ECONNRESET ?? 0) + (counts.EPIPE ?? 0);
  }
  // Cutting off what is in flight would reset about sixteen a round.
  assert.ok(resets < 100, `${resets} resets`);
  context.diagnostic(`${answers} answers, ${resets} connections reset as the port closed`);
});

/** Sends some bytes, and then hangs up, resets, or waits for the server to give up. */
async function abandon(server, { body }) {
  const socket = connect(server.port, "127.0.0.1").on("error", () => {});
  const whole = Buffer.concat([Buffer.from(postHead(body.length)), body]);
  await new Promise((done) =>
    socket.write(random(0, 1) ? whole : whole.subarray(0, random(1, whole.length)), done),
  );
  const how = random(0, 9);
  if (how === 0) setTimeout(() => socket.destroy(), 3000).unref();
  else if (how % 2) socket.destroy();
  else socket.resetAndDestroy();
  return "abandoned";
}

const soakFlags = ["--max-memory", "64M", "--idle-timeout", "5", "--request-timeout", "2"];
serverTest("a soak of good, bad and abandoned requests", soakFlags, async (server) => {
  const good = [small, small, prepare(random, 1000, { includeOpenings: true }), medium, large];
  const any = () => good[random(0, good.length - 1)];
  const spoil = ({ body }) => ({
    body: Buffer.from(body).fill("x", body.length >> 1, (body.length >> 1) + 1),
    answer: Buffer.alloc(0),
  });
  const work = [
    (agent) => ask(server.url, any(), { agent, refusals: [503] }),
    (agent) => ask(server.url, spoil(any()), { agent, refusals: [400, 503] }),
    () => abandon(server, any()),
  ];
  const descriptors = server.descriptors();
  const spells = [];
  for (let spell = 0; spell < 2; spell++) {
    const going = forSeconds(Number(process.env.SOAK_SECONDS ?? 10) / 2);
    const counts = await hammer(8, going, (agent) => work[random(0, 2)](agent));
    await sleep(2500);
    spells.push({ counts, peakMiB: server.memory("VmHWM"), restMiB: await restingMemory(server) });
    assert.ok(server.descriptors() <= descriptors + 2, "descriptors leak"); // two for the metrics' reader
    assert.ok(
      spells[spell].restMiB <= 10 && spells[spell].peakMiB <= 64 + 32,
      JSON.stringify(spells),
    );
  }
  return spells;
});
