// Bounded load on a loopback server, with every answer checked.
import assert from "node:assert/strict";
import { once } from "node:events";
import { Agent, request } from "node:http";
import { connect } from "node:net";
import { expectedAnswer, randomRow } from "./rows.mjs";

/** A request body with the answer that it must get. */
export function prepare(random, length, options = {}) {
  const game = { stoneValue: randomRow(random, length), ...options };
  return { body: Buffer.from(JSON.stringify(game)), answer: Buffer.from(expectedAnswer(game)) };
}

/** For clients that write to a socket themselves. */
export const postHead = (length, more = "") =>
  `POST /solve HTTP/1.1\r\nHost: test\r\nContent-Length: ${length}\r\n${more}\r\n`;

/** Fails with `begun` set if the connection broke after part of an answer. */
export function post(url, body, { agent = false, path = "/solve" } = {}) {
  return new Promise((resolve, reject) => {
    const sent = request(url + path, { method: "POST", agent, timeout: 30_000 }, (response) => {
      const pieces = [];
      response.on("data", (piece) => pieces.push(piece));
      response.on("error", (error) => reject(Object.assign(error, { begun: true })));
      response.on("end", () =>
        resolve({
          status: response.statusCode,
          headers: response.headers,
          body: Buffer.concat(pieces),
        }),
      );
    });
    sent
      .on("timeout", () => sent.destroy(new Error("timed out")))
      .on("error", reject)
      .end(body);
  });
}

/** Returns the status, which is 200 with the right answer or one of `refusals`. */
export async function ask(url, { body, answer }, { agent, refusals = [] } = {}) {
  const reply = await post(url, body, { agent });
  if (reply.status === 503) assert.ok(reply.headers["retry-after"], `503: ${reply.body}`);
  if (!refusals.includes(reply.status))
    assert.ok(
      reply.status === 200 && reply.body.equals(answer),
      `${reply.status}: ${reply.body.subarray(0, 200)}`,
    );
  return reply.status;
}

/** Repeats `work` on several keep-alive connections while `going()`. Counts what it returns. */
export async function hammer(clients, going, work) {
  const counts = {};
  const client = async () => {
    const agent = new Agent({ keepAlive: true });
    try {
      for (let outcome; going(); counts[outcome] = (counts[outcome] ?? 0) + 1)
        outcome = await work(agent);
    } finally {
      agent.destroy();
    }
  };
  await Promise.all(Array.from({ length: clients }, client));
  return counts;
}

/** Opens connections that each make one request, and then stay silent. */
export async function idleCrowd(port, count) {
  const sockets = [];
  while (sockets.length < count) {
    sockets.push(connect(port, "127.0.0.1").on("error", () => {}));
    sockets.at(-1).write("GET /healthz HTTP/1.1\r\nHost: test\r\n\r\n");
    await once(sockets.at(-1), "data");
  }
  return sockets;
}

export function forSeconds(seconds) {
  const end = Date.now() + seconds * 1000;
  return () => Date.now() < end;
}

export async function metric(url, name) {
  const text = await (await fetch(`${url}/metrics`)).text();
  return Number(text.match(`\nstonegame_${name} (.*)`)[1]);
}
