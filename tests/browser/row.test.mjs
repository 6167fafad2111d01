// The box's rule, which needs no browser.
import assert from "node:assert/strict";
import { test } from "node:test";
import { readRow } from "../../src/web/row.js";
import { randomRow, seededRandom } from "../support/rows.mjs";

/** The row as `1,2,3`, or the message. */
function outcome(text) {
  try {
    return { row: readRow(text).join() };
  } catch ({ name, message }) {
    assert.equal(name, "Error", message);
    return { message };
  }
}

const ROWS = {
  "1,2,3,7": [
    "1,2,3,7",
    " 1 , 2 , 3 , 7 ",
    "1, 2, 3, 7,",
    "1 2  3 7",
    "1; 2; 3; 7;",
    "1\t2\t3\t7\r\n",
    "\ufeff1\r\n2\r\n3\r\n7\r\n\r\n",
    "\t1\n\t2\n\t3\n\t7",
    "1\u00a02\u00a03\u00a07",
    "1,\u00a02,\u00a03,\u00a07",
    "1,2,3,\n7",
    "1, 2, 3,7",
    "１，２，３，７",
    '"1","2","3","7"',
    "+1, 2.00, 3.0, 0.7e1",
    "1.000000e+00 2.0000 30E-1 7",
    "stoneValue = 1, 2, 3, 7",
    "Input: stoneValue = [1,2,3,7]",
    "int a[4] = {1, 2, 3, 7};",
    "int row2[] = {\n\t1, 2,\n\t3, 7,\n};",
    "std::array<int64_t, 4> a = {1, 2, 3, 7};",
    "let a: [i32; 4] = [1, 2, 3, 7];",
    "[]int64{1, 2, 3, 7}",
    "np.array([1, 2, 3, 7], dtype=np.int64)",
    "[1 2\n 3 7]",
    '{\n  "stoneValue": [\n    1,\n    2,\n    3,\n    7\n  ],\n  "includeDp": true\n}',
  ],
  "1,2,3,7,5": ["1, 2, 3, 7,5"],
  "1,2,3,4,5,6": ["1,2,3, 4,5,6"],
  "1,200,300": ["1,200,300", "1, 200, 300", "1 200 300", "1.0,200.0,300.0", "[1,200,300\n]"],
  "-1,-2,-3,0": ["-1 −2 –3 -0", "\u200e-1, \u200e−2, -3, 0.000"],
  "1200,100000": ["1200.000 1.00E+05"],
  "9007199254740993": ["9007199254740993", "9007199254740993.0", "9.007199254740993e15"],
  "": ["[]", '{"stoneValue": [ ]}'],
};
for (const [row, texts] of Object.entries(ROWS))
  test(`the box reads [${row}]`, () => {
    for (const text of texts) assert.deepEqual({ text, ...outcome(text) }, { text, row });
  });

const REFUSALS = [
  ["1,200.00\n2,500.00\n3,100.00", /“1,200.00”.*thousands/],
  ["1 200, 2 500, 3 100", /“1 200”.*thousands/],
  ["1\u00a0200, 2\u00a0500", /“1\u00a0200”.*thousands/],
  ["1\u202f200 2\u202f500", /“1\u202f200”.*thousands/],
  ["1.000 2.000 3.000", /“1.000”.* 1 or 1000/],
  ["1,200, 2,500", /“1,200”.*thousands/],
  ["5, 12,34,567", /“12,34,567”.*thousands/],
  ["1,200.00", /“1,200.00”.*thousands/],
  ["5.00,1,200.00", /“1,200.00”.*thousands/],
  ["1,234 5,678", /“234 5”.*thousands/],
  ["1,000", /“000”.*thousands/],
  ["1'200 5", /“1'200”.*thousands/],
  ["1,5, 2,5", /“1,5”.*one number/],
  ["1,5\n2,5", /“1,5”.*one kind of separator/],
  ["0\t5\n1\t7", /“0\t5”.*one kind of separator/],
  ["0 5\n1 7", /“0 5”.*one kind of separator/],
  ["0;5\n1;7", /“0;5”.*one kind of separator/],
  ["1,2,3\n-9", /“1,2,3”.*one kind of separator/],
  ["1,,2", /missing after “1”/],
  ["1\t\t2", /missing after “1”/],
  ["1\n\n2", /missing after “1”/],
  ["1\t2\t\n", /missing after “2”/],
  ["\t1\t2", /missing at the front/],
  ["1, 2.5", /“2.5”.*whole/],
  ["1, 1e-1", /“1e-1”.*whole/],
  ["1, 1e999999999", /“1e999999999”/],
  ["1 - 2", /“-”/],
  ["value\n1\n2", /“value”/],
  ["1, 2²", /“2²”/],
  ["[1, 2", /“\[1”/],
  ["piles 1 2 3 total=6", /“1”.*outside/],
  ["piles 1 total=6", /“1”.*outside/],
  ["1 2 [3] 4", /“1”.*outside/],
  ["[1, 2] * 2", /“2”.*outside/],
  ["[[1, 2], [3, 4]]", /“1”.*outside/],
  ["a = [2]; b = [3, 4]", /“2”.*outside/],
  ["int a[5] = {1, 2, 3};", /“5”.*outside/],
  ...["", " \n", "abc=", "solve()", ","].map((text) => [text, /^Enter a row/]),
];
test("the box says how to mend anything else", () => {
  for (const [text, expected] of REFUSALS) {
    const { row, message = `read as ${row}` } = outcome(text);
    assert.match(message, expected, `${JSON.stringify(text)}: ${message}`);
    assert.doesNotMatch(message, /JSON|stoneValue/);
  }
});

test("a message quotes only the start of a long cell", () => {
  assert.match(outcome("x".repeat(100_000)).message, /^“x{30}…”/);
});

const LOCALES = "en-US en-IN de-DE de-CH fr-FR es-ES pt-BR sv-SE pl-PL ru-RU he-IL ar-EG ja-JP";
const SEPARATORS = [",", ", ", " ", ";", "; ", "\t", "\n", "\r\n", ",\n"];

/** The row that a text spells if it is bare integers with the very same separator throughout. */
function plainList(text) {
  const bare = text.replaceAll("\u200e", "").replaceAll("−", "-");
  return SEPARATORS.map((separator) => bare.split(separator))
    .find((cells) => cells.every((cell) => /^-?(0|[1-9]\d*)$/.test(cell)))
    ?.map(BigInt)
    .join();
}

test("a row in any locale is read as itself or refused, unless it is also a plain list", () => {
  const random = seededRandom(1);
  for (const locale of LOCALES.split(" "))
    for (const minimumFractionDigits of [0, 1, 2, 3]) {
      const { format } = new Intl.NumberFormat(locale, { minimumFractionDigits });
      for (const separator of SEPARATORS)
        for (let round = 0; round < 40; round++) {
          const stones = randomRow(random, random(1, 5), 10 ** random(1, 7));
          const text = stones.map(format).join(separator);
          const { row } = outcome(text);
          const plain = plainList(text);
          const allowed = plain ? [plain] : [stones.join(), undefined];
          assert.ok(allowed.includes(row), `${locale}: ${JSON.stringify(text)} gave ${row}`);
        }
    }
});
