// Usage: bench.mjs BUILD_FOLDER [PATTERN]. Prints Markdown.
import assert from "node:assert/strict";
import { cpus } from "node:os";
import { fileURLToPath } from "node:url";
import { idleCrowd } from "../support/load.mjs";
import { seededRandom } from "../support/rows.mjs";
import { program, startCommand, withMemoryLimit } from "../support/server.mjs";
import { cases, idleCase, threadsCase } from "./cases.mjs";
import { measure } from "./measure.mjs";
import { figure, printRow } from "./report.mjs";

const [build, pattern = ""] = process.argv.slice(2);
const seed = Number(process.env.SEED ?? Date.now() % 1e6);
const setup = { random: seededRandom(seed), folder: `${build}/requests`, wrkCpus: "1" };
const versions = {};
const limitMiB = 512; // as in the Compose file and the manifests

function startOn(cpuList, name, flags = []) {
  const commands = {
    stonegame: withMemoryLimit(limitMiB, [program, "--port", "0", ...flags]),
    node: [process.execPath, fileURLToPath(new URL("peer_node.mjs", import.meta.url))],
  };
  return startCommand("taskset", "-c", cpuList, ...(commands[name] ?? [`${build}/peer_${name}`]));
}

async function measureAndStop(test, servers, options) {
  const measured = await measure(test, servers, options);
  assert.ok(!servers.stonegame || servers.stonegame.memory("VmHWM") < limitMiB);
  await Promise.all(Object.values(servers).map((server) => server.stop()));
  return measured;
}

async function compare(test) {
  const [peer, ...others] = test.peers ?? ["simdjson"];
  const servers = {};
  for (const name of ["stonegame", peer, ...others]) {
    servers[name] = await startOn("0", name, test.flags);
    versions[name] = servers[name].started.version;
  }
  const measured = await measureAndStop(test, servers, setup);
  const ours = measured.stonegame;
  const { ratio } = measured[peer];
  const missed = ratio < test.bar;
  printRow(
    test.name,
    figure(ours.rate),
    figure(ours.p99 / 1000),
    figure(ours.cpu),
    [peer, ...others].map((name) => `${name} ${figure(measured[name].cpu)}`).join(", "),
    `${ratio.toFixed(2)}×`,
    test.bar ? `${test.bar}×${missed ? " **missed**" : ""}` : "",
  );
  return { ...test, missed, cpu: ours.cpu };
}

async function compareThreads() {
  const servers = {
    one: await startOn("0,1", "stonegame", ["--threads", "1"]),
    two: await startOn("0,1", "stonegame", ["--threads", "2"]),
  };
  const { one, two } = await measureAndStop(threadsCase, servers, { ...setup, wrkCpus: "0,1" });
  console.log(
    `- Two threads serve ${figure(two.rate / one.rate)}× the requests of one, sharing two cores with wrk.`,
  );
}

async function compareIdle() {
  const servers = {
    alone: await startOn("0", "stonegame"),
    crowded: await startOn("0", "stonegame"),
  };
  const idle = await idleCrowd(servers.crowded.port, 1800);
  const { crowded } = await measureAndStop(idleCase, servers, setup);
  for (const socket of idle) socket.destroy();
  console.log(
    `- Beside 1,800 idle connections, a request costs ${figure(crowded.ratio)}× its CPU alone.`,
  );
}

printRow("Request", "Requests/s", "p99 ms", "CPU µs", "Peers' CPU µs", "Ratio", "Goal");
printRow("---", "--:", "--:", "--:", "---", "--:", "--:");
const results = [];
for (const test of cases) if (test.name.match(pattern)) results.push(await compare(test));

const cpuOf = (start) => results.find((result) => result.name.startsWith(start))?.cpu;
const share = cpuOf("batch") / 1000 / cpuOf("20 stones");
const growth = cpuOf("5 million") / cpuOf("500,000");
console.log();
if (share)
  console.log(
    `- A game in the batch costs ${figure(share)} of its CPU alone (goal: at most 0.1${share > 0.1 ? ", **missed**" : ""}).`,
  );
if (growth) console.log(`- 5 million stones cost ${figure(growth)}× the CPU of 500,000.`);
const perLine = cpuOf("1 million lines") / cpuOf("100,000 lines") / 10;
if (perLine)
  console.log(`- A game among a million lines costs ${figure(perLine)}× its CPU among 100,000.`);
if (idleCase.name.match(pattern)) await compareIdle();
if (threadsCase.name.match(pattern)) await compareThreads();
const names = { sink: "libmicrohttpd", cjson: "cJSON", node: "Node" };
const used = Object.entries(versions).map(([name, version]) => `${names[name] ?? name} ${version}`);
console.log(`- ${cpus()[0].model}, ${cpus().length} cores; ${used.join(", ")}; seed ${seed}.`);

if (share > 0.1 || results.some((result) => result.missed)) process.exitCode = 1;
