// Drives the page in Chromium against the real binary. SCREENSHOTS=folder also saves pictures.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import { expectedAnswer } from "../support/rows.mjs";
import { startServer } from "../support/server.mjs";

const server = await startServer();
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim(),
});

// Every test goes through a proxy that knows only /games/, which any absolute URL would miss.
const proxy = createServer((from, to) => {
  if (!from.url.startsWith("/games/")) return to.writeHead(404).end();
  const options = { method: from.method, headers: from.headers };
  const relay = (answer) => answer.pipe(to.writeHead(answer.statusCode, answer.headers));
  from.pipe(request(server.url + from.url.slice("/games".length), options, relay));
});
await once(proxy.listen(0, "127.0.0.1"), "listening");
const home = `http://127.0.0.1:${proxy.address().port}/games/`;

after(async () => {
  await browser.close();
  proxy.close();
  await server.stop();
});

/** Fails the test on a script error, a policy violation or a request to anywhere else. */
function pageTest(name, fragment, body, options = {}) {
  test(name, async () => {
    const page = await browser.newPage({ viewport: { width: 960, height: 900 }, ...options });
    page.setDefaultTimeout(15_000);
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (line) => line.text().includes("status of 400") || faults.push(line.text()));
    page.on("request", (sent) => sent.url().startsWith(home) || faults.push(sent.url()));
    await page.goto(home + fragment);
    await page.waitForSelector("#results:not([hidden]), #error:not(:empty)");
    await body(page, (selector) => page.locator(selector).allTextContents());
    if (process.env.SCREENSHOTS)
      await page.screenshot({
        path: `${process.env.SCREENSHOTS}/${name.replace(/\W+/g, "-")}.png`,
        fullPage: true,
      });
    await page.close();
    assert.deepEqual(faults, []);
  });
}

const shows = (page, selector, text) => page.locator(selector, { hasText: text }).waitFor();

async function enter(page, row) {
  await page.fill("#row", row);
  await page.press("#row", "Enter");
}

pageTest("the winner and the best game", "", async (page, texts) => {
  assert.deepEqual(await texts("#verdict, #scores span"), ["Bob wins by 1", "Alice 6", "Bob 7"]);
  assert.deepEqual(await texts("#turns .alice .pile"), ["1", "2", "3"]);
  assert.deepEqual(await texts("#turns small"), ["Alice +6", "Bob +7"]);
  await shows(page, "#openings", "1 pile, Bob wins by 11; with 2 piles, Bob wins by 7;");
});

pageTest("the table by keyboard", "#1,2,3,7", async (page, texts) => {
  assert.deepEqual(await texts(".leads td"), ["", "", "", "", "0"]);
  for (let i = 0; i < 20 && !(await page.locator("#step:focus").count()); i++)
    await page.keyboard.press("Tab");
  for (let i = 0; i < 5; i++) await page.keyboard.press("Enter");
  assert.deepEqual(await texts(".leads td"), ["−1", "12", "10", "7", "0"]);
  assert.deepEqual(await texts("#candidates code:last-child"), [
    "1 − 12 = −11",
    "3 − 10 = −7",
    "6 − 7 = −1",
  ]);
  assert.deepEqual(await texts("#candidates .kept b"), ["Take 3 ✓ kept"]);
  assert.deepEqual(await texts(".leads .read, .leads .kept"), ["12", "10", "7"]);
  await page.keyboard.press("Shift+Tab");
  await page.keyboard.press("Space");
  assert.deepEqual(await texts(".leads td"), ["", "12", "10", "7", "0"]);
  await page.press("#step-slider", "ArrowLeft");
  assert.deepEqual(await texts(".leads .current"), ["10"]);
});

pageTest("the table plays to its end", "#5,-1", async (page) => {
  await page.click("#run");
  await shows(page, "#step-note", "Alice wins by 6");
  await shows(page, "#run", "Play");
});

pageTest("playing shows what a move gave away", "#1,2,3,7", async (page, texts) => {
  await page.click("#take-1");
  assert.deepEqual(await texts("#history li"), [
    "Bob took 3 piles for 12. A best move.",
    "You took 1 pile for 1. That gave away 10 of the lead; taking 3 was best.",
  ]);
  await shows(page, "#play-status", "Game over: Bob wins by 11.");
  await page.click("#undo");
  assert.deepEqual(await texts("#history li"), []);
  await page.click("#as-bob");
  await shows(page, "#play-status", "Your move, as Bob. With best play from here: Bob wins by 1.");
  await page.click("#take-1");
  assert.deepEqual(await texts("#play-scores span"), ["Alice 6", "Bob 7"]);
});

pageTest("rows as people paste them go into the address", "", async (page) => {
  for (const row of [
    "1 2 3 -9",
    "stoneValue = [1,2,3,−9]",
    "1\n2\n3.0\n-9\n",
    '{"stoneValue": [1, 2, 3, -9,]}',
    "1;2;3;-9",
    "int a[4] = {1,2,3,-9};",
    "[]int64{1, 2, 3, -9}",
    "np.array([1, 2, 3, –9])",
    "1,2,3\n-9",
  ]) {
    await enter(page, row);
    await shows(page, "#verdict", "Alice wins by 15");
    assert.equal(page.url(), `${home}#1,2,3,-9`);
    await page.goBack();
    await shows(page, "#verdict", "Bob wins by 1");
  }
  await page.click("text=All negative");
  await shows(page, "#verdict", "tie");
  await enter(page, "");
  await shows(page, "#openings", "empty");
});

pageTest("errors show as text", "#1,<img/src=x>,100%", async (page) => {
  await shows(page, "#error", "“<img/src=x>” is not a number");
  assert.equal(await page.locator("#error *, #results:visible").count(), 0);
  for (const [row, message] of [
    ["1,234 5,678", "might be part of a number"],
    ["1 2 [3] 4", "outside the brackets"],
    ["1,200, 3,400", "might be part of a number"],
    ["1,,2", "missing"],
    ["1,5\n2,5", "might be part of a number"],
    ["1,000", "digit grouping"],
  ]) {
    await enter(page, row);
    await shows(page, "#error", message);
  }
  await enter(page, "1, 2.5");
  await shows(page, "#error", "stoneValue[1] is 2.5; a stone must be a whole number");
});

pageTest("no number is rounded", "#9007199254740992,0,0,9007199254740993", async (page, texts) => {
  assert.deepEqual(await texts("#verdict, #scores .bob"), [
    "Bob wins by 1",
    "Bob 9007199254740993",
  ]);
  await enter(page, "9007199254740993.0");
  await shows(page, "#error", "cannot show");
});

pageTest("50,000 stones are drawn in a window", "", async (page, texts) => {
  await page.click("#random");
  await shows(page, "#board", "50,000 piles left");
  await page.reload();
  await shows(page, "#board", "50,000 piles left");
  await page.press("#turn-slider", "End");
  await page.press("#step-slider", "End");
  const stoneValue = page.url().split("#")[1].split(",").map(Number);
  const { scoreDifference } = JSON.parse(expectedAnswer({ stoneValue }));
  assert.deepEqual(await texts(".leads .current"), [String(scoreDifference).replace("-", "−")]);
  assert.ok((await page.locator("*").count()) < 500);
});

for (const [name, options] of Object.entries({
  "a desktop": { deviceScaleFactor: 1.5 },
  "a dark phone": { viewport: { width: 340, height: 700 }, colorScheme: "dark" },
}))
  pageTest(
    `it fits ${name}`,
    "",
    async (page) => {
      for (const row of [
        "1000000000000000001,-999999999999999999,5",
        "4, -3, 5, 1, -8, 2, 9, -1, 6, -4, 3",
      ]) {
        await enter(page, row);
        await shows(page, "#board", `${row.split(",").length} piles left`);
        await page.fill("#step-slider", String(row.split(",").length - 2));
        await page.click("#take-1");
        assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
      }
    },
    options,
  );
