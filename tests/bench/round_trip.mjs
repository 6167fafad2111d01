// Usage: round_trip.mjs BUILD_FOLDER, in a network namespace of its own. Times large transfers from
// a second namespace, across a relay that delays every packet. Prints Markdown.
import assert from "node:assert/strict";
import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { randomRow, seededRandom } from "../support/rows.mjs";
import { program, startCommand, withMemoryLimit } from "../support/server.mjs";
import { figure, median, printRow } from "./report.mjs";

const [build] = process.argv.slice(2);
const serverAddress = "192.0.2.1";
const clientAddress = "192.0.2.2";
const goal = { roundTripMs: 20, ratio: 1.5 };

const random = seededRandom(Number(process.env.SEED ?? Date.now() % 1e6));
const row = randomRow(random, 6_900_000);
const transfers = [
  { name: "30 MB up", game: { stoneValue: row } },
  { name: "30 MB up, and its table down", game: { stoneValue: row, includeDp: true } },
  { name: "The same, chunked", game: { stoneValue: row, includeDp: true }, chunked: true },
  {
    name: "3 MB up, and its table down",
    game: { stoneValue: row.slice(-690_000), includeDp: true },
  },
  {
    name: "50,000 stones, and their table",
    game: { stoneValue: row.slice(-50_000), includeDp: true },
  },
].map((transfer, index) => ({ ...transfer, file: `${build}/transfer-${index}` }));
for (const { file, game } of transfers) writeFileSync(file, JSON.stringify(game));

/** Returns the command prefix that runs a program at the far end, and a function that ends it. */
async function openLink(roundTripMs) {
  const started = async (command, ...args) => {
    const child = spawn(command, args, { stdio: ["pipe", "pipe", "inherit"] });
    process.on("exit", () => child.kill());
    await once(child.stdout, "data");
    return child;
  };
  const relay = await started(`${build}/relay`, "near", "far", `${roundTripMs * 500}`);
  const holder = await started("unshare", "--net", "sh", "-c", "echo ready && exec cat");
  const atFarEnd = ["nsenter", "--target", `${holder.pid}`, "--net"];
  const run = ([command, ...args]) => execFileSync(command, args);
  run(["ip", "link", "set", "far", "netns", `${holder.pid}`]);
  for (const [prefix, device, address] of [
    [[], "near", serverAddress],
    [atFarEnd, "far", clientAddress],
  ]) {
    run([...prefix, "ip", "address", "add", `${address}/30`, "dev", device]);
    run([...prefix, "ip", "link", "set", device, "up", "txqueuelen", "20000"]);
  }
  const close = () =>
    Promise.all([relay, holder].map((child) => child.kill() && once(child, "exit")));
  return { atFarEnd, close };
}

async function timeOnce(link, server, { file, chunked }) {
  const [command, ...args] = [
    ...link.atFarEnd,
    ...["curl", "-sSf", "--noproxy", "*", "-m", "120", "-o", "/dev/null", "-w", "%{time_total}"],
    ...["-H", "Expect:", ...(chunked ? ["-H", "Transfer-Encoding: chunked"] : [])],
    ...["--data-binary", `@${file}`, `http://${serverAddress}:${server.port}/solve`],
  ];
  const { stdout } = await promisify(execFile)(command, args);
  await sleep(20); // until the server has closed the connection, so that the next one is alone
  return Number(stdout);
}

const command = [program, "--host", "0.0.0.0", "--port", "0"];
const preload = `LD_PRELOAD=${resolve(build)}/unbounded.so`;
const ours = await startCommand(...withMemoryLimit(512, command));
const unbounded = await startCommand(...withMemoryLimit(512, ["env", preload, ...command]));
assert.equal(ours.started.max_memory, 256 * 2 ** 20);

printRow("Transfer", "Round trip, ms", "Seconds", "With unbounded buffers", "Ratio", "Goal");
printRow("---", "--:", "--:", "--:", "--:", "--:");
for (const roundTripMs of [1, 20, 100]) {
  const link = await openLink(roundTripMs);
  for (const transfer of transfers) {
    const [times, bestTimes] = [[], []];
    for (let round = 0; round < (roundTripMs > 20 ? 3 : 7); round++) {
      times.push(await timeOnce(link, ours, transfer));
      bestTimes.push(await timeOnce(link, unbounded, transfer));
    }
    const ratio = median(times) / median(bestTimes);
    const hasGoal = roundTripMs === goal.roundTripMs;
    const missed = hasGoal && ratio > goal.ratio;
    if (missed) process.exitCode = 1;
    printRow(
      transfer.name,
      roundTripMs,
      figure(median(times)),
      figure(median(bestTimes)),
      `${ratio.toFixed(2)}×`,
      hasGoal ? `at most ${goal.ratio}×${missed ? " **missed**" : ""}` : "",
    );
  }
  await link.close();
}
await Promise.all([ours.stop(), unbounded.stop()]);
for (const { file } of transfers) rmSync(file);
