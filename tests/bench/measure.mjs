// Times servers on one case with wrk, in turns, after checking that they agree.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { median } from "./report.mjs";

const script = fileURLToPath(new URL("requests.lua", import.meta.url));
const rounds = Number(process.env.ROUNDS ?? 15);

function frame(body, { path = "/solve", chunked, close }) {
  const chunk = (text) => `${text.length.toString(16)}\r\n${text}\r\n`;
  return [
    `POST ${path} HTTP/1.1`,
    "Host: localhost",
    "Content-Type: application/json",
    ...(close ? ["Connection: close"] : []),
    chunked ? "Transfer-Encoding: chunked" : `Content-Length: ${body.length}`,
    "",
    chunked ? [...body.match(/[^]{1,8192}/g), ""].map(chunk).join("") : body,
  ].join("\r\n");
}

// Several bodies, since a branch predictor learns a single one by heart.
function writeRequests(test, random, folder) {
  const bodies = [test.body(random)];
  const count = test.bodies ?? (bodies[0].length < 20_000 ? 64 : 4);
  while (bodies.length < count) bodies.push(test.body(random));
  mkdirSync(folder, { recursive: true });
  const files = bodies.map((_, i) => `${folder}/${i}`);
  files.forEach((file, i) => writeFileSync(file, frame(bodies[i], test)));
  return { bodies, files };
}

async function checkAgreement(test, servers, body) {
  const answers = new Set();
  for (const [name, server] of Object.entries(servers)) {
    const response = await fetch(server.url + (test.path ?? "/solve"), { method: "POST", body });
    const text = await response.text();
    if (name === "sink") continue;
    assert.equal(response.status, test.refused ? 400 : 200, `${name}: ${text}`);
    answers.add(test.refused ? "" : text);
  }
  assert.equal(answers.size, 1, `the answers to "${test.name}" differ`);
}

async function runWrk(test, server, files, cpus) {
  const before = server.cpuMicroseconds();
  const wrk = ["wrk", "-t1", `-c${test.connections ?? 16}`, "-d10s", "--timeout", "10s"];
  const running = promisify(execFile)("taskset", [
    "-c",
    cpus,
    ...wrk,
    "-s",
    script,
    server.url,
    "--",
    ...files,
  ]);
  // Short turns, so that a busy host slows both sides of a ratio. wrk counts only in seconds.
  setTimeout(() => running.child.kill("SIGINT"), test.turnMs ?? 250);
  const { stdout } = await running;
  const run = JSON.parse(stdout.trim().split("\n").at(-1));
  assert.equal(run.broken, 0, "requests failed");
  assert.ok(test.refused || run.refused === 0, "requests were refused");
  return {
    cpu: (server.cpuMicroseconds() - before) / run.requests,
    rate: (run.requests / run.microseconds) * 1e6,
    p99: run.p99,
  };
}

/**
 * For each server, medians over the rounds: CPU a request and p99 in µs, requests a second, and its
 * CPU a request over the first server's in the same round.
 */
export async function measure(test, servers, { random, folder, wrkCpus }) {
  const { bodies, files } = writeRequests(test, random, folder);
  for (const body of bodies.slice(0, 4)) await checkAgreement(test, servers, body);

  const names = Object.keys(servers);
  const runs = Object.fromEntries(names.map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const name of names) runs[name].push(await runWrk(test, servers[name], files, wrkCpus));
    for (const name of names)
      runs[name][round].ratio = runs[name][round].cpu / runs[names[0]][round].cpu;
  }
  rmSync(folder, { recursive: true });

  const medians = (list) =>
    Object.fromEntries(
      Object.keys(list[0]).map((key) => [key, median(list.map((run) => run[key]))]),
    );
  return Object.fromEntries(names.map((name) => [name, medians(runs[name])]));
}
