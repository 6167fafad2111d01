// What the benchmark sends. `bar` is the least ratio of the peer's CPU a request to stonegame's.
import { randomRow } from "../support/rows.mjs";

const game =
  (length, options = {}, top = 1000) =>
  (random) =>
    JSON.stringify({ stoneValue: randomRow(random, length, top), ...options });

const spelled =
  (spell, separator = ",") =>
  (random) =>
    `{"stoneValue":[${randomRow(random, 50_000)
      .map((stone) => spell(stone, random))
      .join(separator)}]}`;

const anySize = (_, random) => {
  const top = 10 ** random(0, 13);
  return random(-top, top);
};
const anySpelling = (stone, random) =>
  [`${stone}`, `${stone}.0`, `${stone}.00`, `${stone}e1`, stone.toExponential(3)][random(0, 4)];

const indented = (random) => JSON.stringify({ stoneValue: randomRow(random, 50_000) }, null, 2);
const shortGames = (random, options = () => ({})) =>
  Array.from({ length: 1000 }, () => ({
    stoneValue: randomRow(random, random(1, 39)),
    ...options(random),
  }));
const anyOption = (random) => [{}, { includeDp: true }, { includeMoves: true }][random(0, 2)];
const asLines = (games) => games.map((one) => JSON.stringify(one) + "\n").join("");
const batch = (options) => ({
  path: "/solve/batch",
  body: (random) => JSON.stringify({ games: shortGames(random, options) }),
});
const tenStoneLines = (count, makeId = () => undefined) => ({
  path: "/solve/lines",
  body: (random) =>
    asLines(
      Array.from({ length: count }, (_, index) => ({
        id: makeId(random, index),
        stoneValue: randomRow(random, 10),
      })),
    ),
  connections: 1,
  bodies: 1,
  turnMs: count > 100_000 ? 3000 : 1000,
});
const rowNumber = (_, index) => index + 1;
const uuid = (random) =>
  "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, () => random(0, 15).toString(16));

const usual = game(50_000);
const spaced = spelled(String, ", ");
const int32 = game(50_000, {}, 2 ** 31 - 1);
const floats = spelled((stone) => `${stone}.0`);
const portable = { flags: ["--kernel", "portable"], bar: 1 };
const tiny = { body: game(4), peers: ["sink"] };
const huge = { connections: 2, bodies: 1, turnMs: 1000 };

// The first peer gives the ratio; it is simdjson unless a case says otherwise.
export const cases = [
  {
    name: "50,000 stones in ±1000",
    body: usual,
    bar: 3.3,
    peers: ["simdjson", "cjson", "node", "sink"],
  },
  { name: "50,000, comma and space", body: spaced, bar: 2 },
  { name: "50,000, indented", body: indented, bar: 2 },
  { name: "50,000 over all of int32", body: int32, bar: 2 },
  { name: "50,000 with includeDp", body: game(50_000, { includeDp: true }), bar: 2 },
  { name: "50,000 with includeMoves", body: game(50_000, { includeMoves: true }) },
  { name: "50,000, chunked", body: usual, chunked: true },
  { name: "50,000 of 1 to 13 digits", body: spelled(anySize), bar: 1 },
  { name: "50,000 like 3.0", body: floats, bar: 1 },
  { name: "50,000 like 3.00", body: spelled((stone) => stone.toFixed(2)), bar: 1 },
  { name: "50,000 like 3e2", body: spelled((stone) => `${stone}e2`), bar: 1 },
  { name: "50,000 like 1.300000e+1", body: spelled((stone) => stone.toExponential(6)), bar: 1 },
  { name: "50,000 like %.18e", body: spelled((stone) => stone.toExponential(18)), bar: 1 },
  { name: "50,000 in mixed spellings", body: spelled(anySpelling), bar: 1 },
  {
    name: "50,000, last one refused",
    body: (random) => usual(random).replace("]", ",2.5]"),
    refused: true,
  },
  { name: "500,000 stones", body: game(500_000), ...huge },
  { name: "5 million stones", body: game(5_000_000), bar: 3, ...huge },
  { name: "1,000 stones", body: game(1000), bar: 1.4, peers: ["simdjson", "sink"] },
  { name: "200 stones", body: game(200), bar: 1 },
  { name: "20 stones", body: game(20), bar: 0.85 },
  { name: "batch of 1,000 games, alike", ...batch(), bar: 1.5 },
  { name: "batch, options vary", ...batch(anyOption), bar: 1.2 },
  {
    name: "1,000 lines",
    body: (random) => asLines(shortGames(random)),
    path: "/solve/lines",
    bar: 1.5,
  },
  { name: "100,000 lines", ...tenStoneLines(100_000), bar: 1.5 },
  { name: "1 million lines", ...tenStoneLines(1_000_000), bar: 1.5 },
  { name: "100,000 lines, numbers as ids", ...tenStoneLines(100_000, rowNumber), bar: 1.2 },
  { name: "100,000 lines, UUIDs as ids", ...tenStoneLines(100_000, uuid), bar: 1.2 },
  { name: "avx2: 50,000 in ±1000", body: usual, flags: ["--kernel", "avx2"] },
  { name: "portable: 50,000 in ±1000", body: usual, ...portable },
  { name: "portable: indented", body: indented, ...portable },
  { name: "portable: all of int32", body: int32, ...portable },
  { name: "portable: like 3.0", body: floats, ...portable },
  { name: "4 stones", ...tiny, bar: 0.8, peers: ["sink", "simdjson", "cjson", "node"] },
  { name: "4 stones, access log on", ...tiny, flags: ["--access-log"] },
  { name: "4 stones, new connection each", ...tiny, close: true, bar: 0.85 },
  { name: "4 stones, refused", ...tiny, body: () => '{"stoneValue":[1,2,2.5,7]}', refused: true },
];

export const threadsCase = { name: "threads", body: spelled(anySpelling) };
export const idleCase = { name: "idle", body: game(4) };
