// A page on another origin calls the API, with --cors-origin and without.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { startServer } from "../support/server.mjs";
import { browsers } from "./harness.mjs";

const site = createServer((_, response) =>
  response.writeHead(200, { "Content-Type": "text/html" }).end("<title>Another origin</title>"),
);
await once(site.listen(0, "127.0.0.1"), "listening");
after(() => site.close());
const origin = `http://127.0.0.1:${site.address().port}`;

/** Runs in the page. The headers make the browser send a preflight first. */
async function call(url, body) {
  const headers = { "Content-Type": "application/json", "X-Request-ID": "mine", traceparent: "x" };
  try {
    const response = await fetch(url, { method: "POST", headers, body });
    const read = (name) => response.headers.get(name);
    const { winner, code } = JSON.parse((await response.text()).split("\n")[0]);
    return [response.status, winner ?? code, read("X-Request-ID"), read("X-Refused-Games")];
  } catch {
    return "blocked";
  }
}

const allowed = [
  [200, "Bob", "mine", "1"],
  [400, "malformed_json", "mine", null],
];
const cases = {
  "no origin is allowed by default": [[], ["blocked", "blocked"]],
  "its own origin is allowed": [["--cors-origin", origin], allowed],
  "any origin is allowed": [["--cors-origin", "*"], allowed],
  "another origin is allowed": [
    ["--cors-origin", "https://app.example"],
    ["blocked", "blocked"],
  ],
};

for (const [browserName, browser] of browsers)
  for (const [name, [flags, wanted]] of Object.entries(cases))
    test(`${browserName}: a page calls the API where ${name}`, async (context) => {
      const server = await startServer(...flags);
      const page = await browser.newPage();
      context.after(() => Promise.all([page.close(), server.stop()]));
      await page.goto(origin);
      const got = [
        await page.evaluate(call, `${server.url}/solve/lines`, "[1,2,3,7]\nx"),
        await page.evaluate(call, `${server.url}/solve`, "[x"),
      ];
      assert.deepEqual(got, wanted);
    });
