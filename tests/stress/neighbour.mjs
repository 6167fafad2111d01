// Reports the slowest of many small requests. It has a thread of its own, since one that also sends
// large uploads stalls for longer than the server does.
import { setTimeout as sleep } from "node:timers/promises";
import { parentPort, workerData } from "node:worker_threads";
import { ask, forSeconds, prepare } from "../support/load.mjs";
import { seededRandom } from "../support/rows.mjs";

const small = prepare(seededRandom(1), 4);
let slowestMs = 0;
for (const going = forSeconds(workerData.seconds); going(); await sleep(5)) {
  const start = performance.now();
  await ask(workerData.url, small);
  slowestMs = Math.max(slowestMs, performance.now() - start);
}
parentPort.postMessage(slowestMs);
