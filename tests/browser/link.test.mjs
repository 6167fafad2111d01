// The link is a stored format: whatever version 1 wrote must keep opening its row.
import assert from "node:assert/strict";
import { test } from "node:test";
import { linkTo, textOfLink } from "../../src/web/link.js";
import { readRow } from "../../src/web/row.js";
import { randomRow, seededRandom } from "../support/rows.mjs";

const open = (fragment) => readRow(textOfLink(fragment));

test("links of version 1 open their rows, and are still written", () => {
  for (const [fragment, stones] of [
    ["#1,2,3,7", [1n, 2n, 3n, 7n]],
    ["#1,200,300", [1n, 200n, 300n]],
    ["#-1,0", [-1n, 0n]],
    ["#9223372036854775807", [2n ** 63n - 1n]],
    ["#[]", []],
  ]) {
    assert.deepEqual(open(fragment), stones);
    assert.equal(linkTo(stones), fragment);
  }
});

test("any row of version 1 opens, even one longer than is now written", () => {
  const random = seededRandom(2);
  const rows = Array.from({ length: 2000 }, () =>
    randomRow(random, random(1, 6), 10 ** random(0, 7)),
  );
  for (const row of [...rows, randomRow(random, 120_000, 1e12)])
    assert.ok(open(`#${row}`).join() === row.join(), `${row.slice(0, 6)}`);
});

test("a hand-written link is read as the box is", () => {
  assert.deepEqual(open("#%5B1,%20+2%5D"), [1n, 2n]);
  assert.throws(() => open("#1,200,%202,500"), /“1,200”/);
  assert.throws(() => open("#1,2&3,100%"), /“2&3”/);
});
