// The box's rule, which needs no browser.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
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
  test(`the box reads [${row}]`, () => assertRead(row, texts));

const REFUSALS = [
  ["1,200.00\n2,500.00\n3,100.00", /“1,200.00”.*thousands/],
  ["1 200, 2 500, 3 100", /“1 200”.*thousands/],
  ["1\u00a0200, 2\u00a0500", /“1\u00a0200”.*thousands/],
  ["1\u202f200 2\u202f500", /“1\u202f200”.*thousands/],
  ["1.000 2.000 3.000", /“1.000”.* 1 or 1000/],
  ["1,200, 2,500", /“1,200”.*thousands/],
  ["5, 12,34,567", /“34,567”.*thousands/],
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
  ["[1, 2", /“\[” is never closed/],
  ["piles 1 2 3 total=6", /“1”.*outside/],
  ["piles 1 total=6", /“1”.*outside/],
  ["1 2 [3] 4", /“1 2 \[” does not start a list/],
  ["[1, 2] * 2", /“\* 2”.*outside/],
  ["[[1, 2], [3, 4]]", /“, \[3, 4\]\]”.*outside/],
  ["a = [2]; b = [3, 4]", /“b = \[3, 4\]”.*outside/],
  ["int a[5] = {1, 2, 3};", /declared as “5”, but the list has 3/],
  ...["", " \n", "abc=", ","].map((text) => [text, /^Enter a row/]),
];

function assertRefused(refusals) {
  for (const [text, expected] of refusals) {
    const { row, message = `read as ${row}` } = outcome(text);
    assert.match(message, expected, `${JSON.stringify(text)}: ${message}`);
    assert.doesNotMatch(message, /JSON|stoneValue/);
  }
}

function assertRead(row, texts) {
  for (const text of texts) assert.deepEqual({ text, ...outcome(text) }, { text, row });
}

test("the box says how to mend anything else", () => assertRefused(REFUSALS));

test("a separator with two spellings is refused where the tighter may be in a number", () => {
  assertRefused([
    ["1,200 , 2,500 , 3,100", /“1,200” may be one number/],
    ["1,200 ,2,500", /“1,200” may be one number/],
    ["1,200, 2,500,3,100", /“1,200” may be one number/],
    ["2,400，1,100", /“2,400” may be one number/],
    ["2,400、1,100", /“2,400” may be one number/],
    ["1 200  2 500  3 100", /“1 200” may be one number/],
    ["1 200  12 500", /“1 200” may be one number/],
    ["[1 200  12 500]", /“1 200” may be one number/],
    ["[1,200, 2,500]", /“1,200” may be one number/],
    ["1 200.00", /“1 200.00” may be one number/],
    ["1,5 , 2,5", /“1,5” may be one number/],
    ["1,5, 2,5,3,5", /“1,5” may be one number/],
  ]);
  assertRead("1,200,30", ["1 , 200 ,  30", "1，200，30", "1  200   30", "[  1 200  30]"]);
});

test("a call that is no list is refused by its name", () =>
  assertRefused([
    ["range(1, 8)", /“range\(” does not start a list/],
    ["list(range(4))", /“range\(4” is not a number/],
    ["np.zeros(4)", /“np.zeros\(” does not start a list/],
    ["solve()", /“solve\(” does not start a list/],
    ["new int[4]", /“new int\[” does not start a list/],
    ["vec![5; 4]", /“vec!\[5; 4\]” may repeat one pile/],
    ["let a = [5; 4];", /“\[5; 4\]” may repeat one pile/],
    ["new Array(4)", /“new Array\(” does not start a list/],
    ["new Int32Array(4)", /“new Int32Array\(4\)” has no list/],
    ["std::vector<int> v(4, 5);", /“std::vector<int> v\(4, 5\);” has no list/],
  ]));

test("an operation outside the list is refused by its name", () =>
  assertRefused([
    ["-c(1, 2, 3, 7)", /“-c\(” does not start a list/],
    ["sorted([7,1,3,2])", /“sorted\(” does not start a list/],
    ["np.array(sorted([7, 1]))", /“np.array\(sorted\(.* has no list/],
    ["row += [1, 2]", /“row \+= \[” does not start a list/],
    ["row *= [1, 2]", /“row \*= \[” does not start a list/],
    ["[1, 2] * k", /“\* k” lies outside/],
    ["[1, 2].reverse()", /“.reverse\(\)” lies outside/],
    ["np.array([2, 4]) // k", /“\/\/ k” lies outside/],
    ["np.array([2, 4], dtype=bool)", /“, dtype=bool\)” lies outside/],
    ["[4]int{1, 2}", /declared as “4”, but the list has 2/],
  ]));

test("a blank first cell and an accountant's negative are refused", () => {
  assertRefused([
    ["\n1\n2", /missing at the front/],
    ["\r\n5\r\n", /missing at the front/],
    ["piles:\n\n1\n2", /missing at the front/],
    ["(3)", /“\(3\)” may be negative/],
    ["(1,200)", /“\(1,200\)” may be negative/],
    ["5\n(3.00)\n7", /“\(3.00\)” may be negative/],
  ]);
  assertRead("3", ["(3,)", "c(3)", "[3]"]);
  assertRead("1,20", ["\n1, 20", "\n[1,\n20]", "(1, 20)", "(1,20)"]);
});

test("a game's JSON is read whatever its id holds", () => {
  for (const id of ["5", "-1.5e3", '"a-17"', '"[4, 5], {6}"', '"\\"(3) // # x\\\\"', '""'])
    assertRead("9007199254740993,2", [
      `{"id": ${id}, "stoneValue": [9007199254740993, 2]}`,
      `{"STONEVALUE":[9007199254740993,2],"IncludeDP":false,"Id":${id}}`,
      `{\n "includemoves": true,\n "ID": ${id},\n "stonevalue": [9007199254740993, 2]\n}`,
    ]);
  assertRead("1,2", [
    "{'id': 7, 'stoneValue': [1, 2], 'includeDp': True}",
    "const game = { id: 7, stoneValue: [1, 2], };",
    '{"games": [{"stoneValue": [1, 2]}]}',
    '{"name": "mine", "piles": [1, 2]}',
    '"stoneValue": [1, 2],',
  ]);
  assertRefused([
    ['{"first": 5, "rest": [1, 2]}', /“"first": 5” lies outside/],
    ['{"row": [1], "more": [2]}', /“, "more": \[2\]}” lies outside/],
    ['{"row": "4,5"}', /has no list/],
    ['{"id": 5}', /has no list/],
    ['{"id": [5]}', /An id is a string or a number/],
  ]);
});

test("a worked example is read by its input", () => {
  const example = `Example 4:

Input: stoneValue = [6,-2,8]
Output: "Alice"
Explanation: She takes all 3 piles (6 - 2 + 8 = 12), which leaves [] and 0 points.`;
  assertRead("6,-2,8", [example, example.replaceAll("\n", " "), example.slice(12)]);
  assertRefused([[`${example}\n\n${example}`, /more than one example/]]);
});

test("R's print-out is read if it is whole", () => {
  assertRead("1,2,3,7", [
    "[1] 1 2 3 7",
    "> x\n[1] 1 2 3 7",
    "[1] 1 2 3\n[4] 7\n",
    " [1]  1  2\n [3]  3  7",
  ]);
  assertRead("1,200,30", ["[1]   1 200  30"]);
  assertRefused([
    ["[1] 1 2\n[1] 3 7", /“\[1\] 3 7” should start at \[3\]/],
    ["[5] 1 2", /should start at \[1\]/],
    ["[1] 1 NA", /“NA” is not a number/],
  ]);
});

test("a label may end in a colon", () => {
  assertRead("1,2,3", [
    "piles: 1, 2, 3",
    "My piles:\n1\n2\n3",
    "piles:\t1\t2\t3",
    "石：１、２、３",
  ]);
  assertRefused([
    ["count: 2\n5\n6", /“count: 2” may not be a pile/],
    ["Row 1: 5, 6", /“1” lies outside/],
  ]);
});

test("source may be wrapped between its brackets", () => {
  assertRead("100,200,300", ["{100,200,\n300}", "[100,200\n  ,300]", "{100, // a\n 200, 300}"]);
  assertRead("1,200,30,400", ["[  1 200\n  30 400]", "[\n 1,\n 200.0,\n 30,\n 400\n]"]);
  assertRead("100,200,300,400", ["{100,200,\n 300,400,}", "[\n\t100\n\t200\n\t300\n\t400\n]"]);
  assertRefused([["[1,2\n3,4]", /“2 3” is not one plain number/]]);
});

const LITERALS = {
  Python: [
    "row: list[int] = [1, 2, 3, 7]  # 4 piles",
    "(1, 2, 3, 7)",
    "array('i', [1, 2, 3, 7])",
    ">>> row\n[1, 2, 3, 7]",
    "return [1, 2, 3, 7]",
  ],
  pandas: ["pd.Series([1., 2., 3., 7.], name='a', dtype=float)"],
  numpy: [
    "[1. 2. 3. 7.]",
    "[1.e+00 2.e+00 3.e+00 7.e+00]",
    "Out[9]: array([1., 2., 3., 7.], dtype=float32)",
    "[np.int64(1), np.int64(2), np.int64(3), np.int64(7)]",
  ],
  R: ["x <- c(1L, 2L, 3L, 7L)", "as.integer(c(1, 2, 3, 7))"],
  JavaScript: ["const a = [1n, 2n, 3n, 7n];", "(4) [1, 2, 3, 7]", "new Array(1, 2, 3, 7)"],
  Java: ["long[] a = new long[] {1L, 2L, 3L, 7L};", "new ArrayList<>(List.of(1, 2, 3, 7))"],
  C: ["static const long a[] = {1LL, 2u, /* 5, */ 3, 7};", "int *a = (int[]){1, 2, 3, 7};"],
  "C++": ["std::vector<int> v{1, 2, 3, 7};", "std::array<int, 4> a{{1, 2, 3, 7}};"],
  Go: ["a := [4]int{1, 2, 3, 7}", "var a = [...]int64{1, 2, 3, 7}"],
  Rust: ["[1, 2, 3, 7].to_vec()", "let a = vec![1_i64, 2, 3, 7];", "&[1i32, 2, 3, 7]"],
};
for (const [language, texts] of Object.entries(LITERALS))
  test(`the literals of ${language} are read`, () => assertRead("1,2,3,7", texts));

test("code may group digits", () =>
  assertRead("1000,-2500", ["[1_000, -2_500]", "{1'000, -2'500}"]));

test("a message names what cannot be seen or was left out", () =>
  assertRefused([
    ["1, 2, 3, 7\u200b", /“7<U\+200B>” has an invisible character/],
    ["\u00ad5", /“<U\+00AD>5” has an invisible character/],
    ["[1, 2]\u200b", /“<U\+200B>” lies outside/],
    ["[  0   1 ... 998 999]", /piles left out/],
    ['"1,200","2,500"', /“"1” is not one plain number.*thousands/],
    ["9".repeat(1001), /has too many digits/],
    ["[".repeat(9), /nested too deeply/],
    ["{010, 5}", /“010” starts with a zero/],
  ]));

test("the code and the docs have the same table of shapes, and its examples are read", () => {
  const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
  const table = read("../../src/web/row.js")
    .match(/(?<=^\/\/ )\|.*/gm)
    .join("\n");
  assert.ok(read("../../docs/page.md").includes(`\n${table}\n\n`));
  const examples = table.match(/`.*?`/g).map((example) => example.slice(1, -1));
  assertRead("1,2,3,7", examples);
});

test("the literals in the docs are read", () => {
  const docs = readFileSync(new URL("../../docs/page.md", import.meta.url), "utf8");
  const [table] = docs.match(/^\| Language .*?\n\n/ms);
  assertRead(
    "1,2",
    table.match(/`.*?`/g).map((example) => example.slice(1, -1)),
  );
});

test("long odd text is answered without backtracking", () => {
  const starts = ["", "a", "a = ", "[", "[1", "(1", "[1;", "[1] 1", '{"id":', "Example", "vector"];
  const units = [" ", "\n", "1", "a", "[", "(", ",", '\\"', "/*", "// ", "a<", "1 ", ",123", "a:"];
  for (const start of starts)
    for (const unit of units) {
      const began = performance.now();
      outcome(`${start}${unit.repeat(100_000 / unit.length)}!]`);
      // A search that restarts at each character would take ten seconds or more.
      assert.ok(performance.now() - began < 2000, JSON.stringify([start, unit]));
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

test("grouped thousands are never split, however the separator between piles is spelled", () => {
  const random = seededRandom(3);
  for (const [inside, betweens] of [
    [",", [", ", " , ", " ,", ",  ", "，", "、", ",\n", ",\t"]],
    [" ", ["  ", "   ", "\u3000", " \u00a0"]],
  ])
    for (const between of betweens)
      for (let round = 0; round < 50; round++) {
        const stones = randomRow(random, random(2, 5), 10 ** random(2, 7));
        const cells = stones.map((stone) => stone.toLocaleString("en").replaceAll(",", inside));
        const text = cells.join(between);
        const { row } = outcome(text);
        const isGrouped = stones.some((stone) => Math.abs(stone) >= 1000);
        assert.equal(row, isGrouped ? undefined : stones.join(), JSON.stringify(text));
      }
});
