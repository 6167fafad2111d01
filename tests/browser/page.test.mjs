// Drives the page in real browsers against the real binary.
import assert from "node:assert/strict";
import { expectedAnswer } from "../support/rows.mjs";
import { answerNextWith, home, pageTest, server } from "./harness.mjs";

const PHONE = { width: 360, height: 640 };
const LONGER_GAME = "#4,-3,5,1,-8,2,9,-1,6,-4,3";

pageTest("the winner and the best game", "", async ({ texts, shows }) => {
  assert.deepEqual(await texts("#verdict, #scores span"), ["Bob wins by 1", "Alice 6", "Bob 7"]);
  assert.deepEqual(await texts("#turns .alice .pile"), ["1", "2", "3"]);
  assert.deepEqual(await texts("#turns small"), ["Alice +6", "Bob +7"]);
  await shows("#openings", "1 pile, Bob wins by 11; with 2 piles, Bob wins by 7;");
});

pageTest("the table by keyboard", "#1,2,3,7", async ({ page, texts, press }) => {
  assert.deepEqual(await texts(".leads td"), ["", "", "", "", "0"]);
  for (let i = 0; i < 20 && !(await page.$("#step:focus")); i++) await page.keyboard.press("Tab");
  for (let i = 0; i < 5; i++) await page.keyboard.press("Enter");
  assert.deepEqual(await texts(".leads td"), ["−1", "12", "10", "7", "0"]);
  assert.deepEqual(await texts("#candidates code:last-child"), [
    "1 − 12 = −11",
    "3 − 10 = −7",
    "6 − 7 = −1",
  ]);
  assert.deepEqual(await texts("#candidates .kept b"), ["Take 3 ✓ kept"]);
  assert.deepEqual(await texts(".leads .read, .leads .kept"), ["12", "10", "7"]);
  await page.keyboard.down("Shift");
  await page.keyboard.press("Tab");
  await page.keyboard.up("Shift");
  await page.keyboard.press(" ");
  assert.deepEqual(await texts(".leads td"), ["", "12", "10", "7", "0"]);
  await press("#step-slider", "ArrowLeft");
  assert.deepEqual(await texts(".leads .current"), ["10"]);
});

pageTest("the table plays to its end", "#5,-1", async ({ page, shows }) => {
  await page.click("#run");
  await shows("#step-note", "Alice wins by 6");
  await shows("#run", "Play");
});

pageTest("playing shows what a move gave away", "#1,2,3,7", async ({ page, texts, shows }) => {
  await page.click("#take-1");
  assert.deepEqual(await texts("#history li"), [
    "Turn 2: Bob took 3 piles for 12. A best move.",
    "Turn 1: you took 1 pile for 1. That gave away 10 of the lead; taking 3 was best.",
  ]);
  await shows("#play-status", "Game over: Bob wins by 11.");
  await page.click("#undo");
  assert.deepEqual(await texts("#history li"), []);
  await page.click("#as-bob");
  await shows("#play-status", "Your move, as Bob. With best play from here: Bob wins by 1.");
  await page.click("#take-1");
  assert.deepEqual(await texts("#play-scores span"), ["Alice 6", "Bob 7"]);
});

pageTest(
  "every costly move is listed until Restart",
  LONGER_GAME,
  async ({ page, texts, shows }) => {
    for (const take of [1, 1, 1, 1, 1, 1]) await page.click(`#take-${take}`);
    await shows("#play-status", "Game over");
    const [lead] = (await texts("#play-status"))[0].match(/(?<=Bob wins by )\d+/);
    const costs = (await texts(".mistake")).map((text) => Number(text.match(/\d+/)));
    // Alice should win by 2, so her mistakes add up to that and Bob's lead.
    assert.equal(
      costs.reduce((a, b) => a + b),
      2 + Number(lead),
    );
    await shows(
      "#earlier-mistakes li:last-child",
      "Turn 1: you took 1 pile for 4. That gave away 4",
    );

    await page.click("#as-bob");
    await page.click("#take-1");
    await page.click("#restart");
    assert.deepEqual(await texts(".history li"), [
      "Turn 1: Alice took 3 piles for 6. A best move.",
    ]);
  },
);

pageTest(
  "the controls stay under a finger",
  LONGER_GAME,
  async ({ page, texts }) => {
    const places = () =>
      page.$$eval("#results button", (all) =>
        all
          .map((button) => button.getBoundingClientRect())
          .map(({ x, y }) => [x, y].map(Math.round)),
      );
    for (let i = 0; i < 3; i++) await page.click("#take-1");
    await page.evaluate(() => {
      scrollTo(0, document.documentElement.scrollHeight);
      scrollBy(0, Math.min(0, document.getElementById("take-1").getBoundingClientRect().top));
    });
    const before = await places();
    const { x, y } = await page.$eval("#undo", (undo) => undo.getBoundingClientRect().toJSON());
    for (let i = 0; i < 3; i++) {
      await page.mouse.click(x + 20, y + 20);
      assert.deepEqual(await places(), before);
    }
    assert.deepEqual(await texts(".history li"), []);
  },
  PHONE,
);

pageTest(
  "Undo leaves no blank page to scroll through",
  `#${Array(20).fill("1,2,3,4,5")}`,
  async ({ page, texts }) => {
    const pageHeight = () => page.evaluate(() => document.documentElement.scrollHeight);
    const atStart = await pageHeight();
    for (let i = 0; i < 12; i++) await page.click("#take-1");
    assert.ok((await pageHeight()) > atStart + PHONE.height);
    await page.$eval("#take-1", (button) => button.scrollIntoView());
    for (let i = 0; i < 12; i++) await page.click("#undo");
    assert.deepEqual(await texts(".history li"), []);
    const windowBottom = await page.evaluate(() => Math.round(scrollY + innerHeight));
    assert.ok(windowBottom > atStart);
    assert.equal(await pageHeight(), windowBottom);

    await page.evaluate(async () => {
      scrollTo(0, 0);
      await new Promise((resolve) => addEventListener("scroll", resolve));
    });
    assert.equal(await pageHeight(), atStart);
  },
  PHONE,
);

pageTest("a button that becomes disabled keeps its focus ring", "#5", async ({ page, press }) => {
  const looks = (selector) =>
    page.$eval(selector, (button) => {
      const { outline, opacity, color, backgroundColor } = getComputedStyle(button);
      return { ring: { outline, opacity }, face: { color, backgroundColor, opacity } };
    });
  for (const selector of ["#step", "#back"]) {
    await press(selector, "Shift");
    const enabled = await looks(`${selector}:focus-visible[aria-disabled="false"]`);
    await press(selector, "Enter");
    const disabled = await looks(`${selector}:focus-visible[aria-disabled="true"]`);
    assert.deepEqual(disabled.ring, enabled.ring);
    assert.notDeepEqual(disabled.face, enabled.face);
  }
});

pageTest("the Enter that confirms an IME's text does not solve", "", async ({ page, paste }) => {
  const statusAfterEnter = (details) =>
    page.$eval(
      "#row",
      (box, details) => {
        box.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", ...details }));
        return document.getElementById("status").textContent;
      },
      details,
    );
  await paste("#row", "８");
  assert.equal(await statusAfterEnter({ isComposing: true }), "The result is old");
  assert.equal(await statusAfterEnter({ keyCode: 229 }), "The result is old");
  assert.equal(await statusAfterEnter({ keyCode: 13 }), "Solving…");
});

pageTest(
  "the table follows its current cell",
  "#100000,-250000,300000,70000",
  async ({ page }) => {
    for (const button of ["step", "step", "step", "step", "back", "back", "back", "back"]) {
      await page.click(`#${button}`);
      const endsAreSeen = await page.$eval(".leads .current", (cell) => {
        const { left, right, y } = cell.getBoundingClientRect();
        return [left + 2, right - 2].map((x) => document.elementFromPoint(x, y + 20) === cell);
      });
      assert.deepEqual(endsAreSeen, [true, true]);
    }
  },
  PHONE,
);

pageTest(
  "a pasted row is counted and goes into the address",
  "",
  async ({ page, enter, shows, address }) => {
    await enter("int a[5] = {1, 2, 3, −9, 0};");
    await shows("#count", "Read 5 piles.");
    assert.equal(await address(), `${home}#1,2,3,-9,0`);
    await page.evaluate(() => history.back());
    await shows("#verdict", "Bob wins by 1");
    await page.click("::-p-text(All negative)");
    await shows("#verdict", "tie");
    await enter("");
    await shows("#error", "Enter a row");
  },
);

pageTest("a paste is read, or its fault is named", "", async ({ enter, shows, address }) => {
  await enter('{"id": "[9, 9]", "stoneValue": [4, 5, 6]}');
  await shows("#verdict", "Alice wins by 15");
  assert.equal(await address(), `${home}#4,5,6`);
  await enter("\n4\n5");
  await shows("#error", "A pile is missing at the front");
  await enter("sorted([7, 1])");
  await shows("#error", "“sorted(” does not start a list");
});

pageTest("links open their rows", "#1,200,300", async ({ page, shows }) => {
  await shows("#verdict", "Alice wins by 501");
  assert.equal(await page.$eval("#row", (box) => box.value), "1, 200, 300");
  await page.evaluate(() => (location.hash = "[]"));
  await shows("#openings", "empty");
  await page.evaluate(() => (location.hash = "1,200, 2,500"));
  await shows("#error", "“1,200” may be one number");
});

pageTest("a row too long for a link says so", "", async ({ page, enter, shows }) => {
  await enter("-10000000000000 ".repeat(63_000));
  await shows("#count", "Read 63,000 piles. That is too long for a link");
  await page.reload();
  await shows("#error", "too long for a link");
  assert.equal(await page.$("#results:not([hidden])"), null);
});

pageTest("errors show as text", "#1,<img/src=x>,100%", async ({ page, enter, shows }) => {
  await shows("#error", "“<img/src=x>” is not a number");
  assert.equal(await page.$("#error *, #results:not([hidden])"), null);
  await enter("9223372036854775807, 1");
  await shows("#error", "The piles are too large");
});

pageTest(
  "an edit marks the result as old",
  "#1,2,3,7",
  async ({ page, texts, paste, press, shows }) => {
    const marks = async () => [...(await texts("#status")), Boolean(await page.$("#results.old"))];
    assert.deepEqual(await marks(), ["", false]);
    await press("#row", "5");
    assert.deepEqual(await marks(), ["The result is old", true]);
    await paste("#row", "1, 2, 3, 7");
    assert.deepEqual(await marks(), ["", false]);

    server.child.kill("SIGSTOP");
    try {
      await paste("#row", "8");
      await press("#row", "Enter");
      await paste("#row", "9");
    } finally {
      server.child.kill("SIGCONT");
    }
    await shows("#verdict", "Alice wins by 8");
    assert.deepEqual(await marks(), ["The result is old", true]);
  },
);

pageTest("it gives up on a silent server", "", async ({ page, texts, enter, shows }) => {
  await page.evaluate(() => {
    const timeout = AbortSignal.timeout.bind(AbortSignal);
    AbortSignal.timeout = (milliseconds) => timeout(milliseconds / 15);
  });
  server.child.kill("SIGSTOP");
  try {
    await enter("1,2,3,-9");
    await shows("main:has(#results.old) #status", "Solving…");
    await shows("#error", "did not answer in 15 seconds");
  } finally {
    server.child.kill("SIGCONT");
  }
  assert.deepEqual(await texts("#status, #results:not([hidden])"), [""]);
});

pageTest("a broken answer gets a plain message", "", async ({ enter, shows }) => {
  const problem = '{"code":"too_large","detail":"stoneValue"}';
  for (const [respond, message] of [
    [(to) => to.end("<html>Sign in</html>"), "cut short or garbled"],
    [(to) => to.end('{"winner":"Bob","dp":[1,'), "cut short or garbled"],
    [(to) => to.end("{}"), "cut short or garbled"],
    [(to) => to.write("{", () => to.destroy()), "The server"],
    [(to) => to.writeHead(502).end("<html>"), "status 502"],
    [(to) => to.writeHead(413).end(problem), "too long for this server"],
  ]) {
    await enter("1");
    await shows("#verdict", "Alice wins by 1");
    answerNextWith(respond);
    await enter("2");
    await shows("#error", message);
  }
});

pageTest("no number is rounded", "#9007199254740992,0,0,9007199254740993", async ({ texts }) => {
  assert.deepEqual(await texts("#verdict, #scores .bob"), [
    "Bob wins by 1",
    "Bob 9007199254740993",
  ]);
});

pageTest(
  "50,000 stones are drawn in a window",
  "",
  async ({ page, texts, press, shows, address }) => {
    await page.click("#random");
    await shows("#board", "50,000 piles left");
    await page.reload();
    await shows("#board", "50,000 piles left");
    await press("#turn-slider", "End");
    await press("#step-slider", "End");
    const stoneValue = (await address()).split("#")[1].split(",").map(Number);
    const { scoreDifference } = JSON.parse(expectedAnswer({ stoneValue }));
    assert.deepEqual(await texts(".leads .current"), [String(scoreDifference).replace("-", "−")]);
    assert.ok((await page.evaluate(() => document.querySelectorAll("*").length)) < 500);
  },
);

for (const [name, options] of Object.entries({
  "a desktop": { deviceScaleFactor: 1.5 },
  "a dark phone": { width: 340, height: 700, dark: true },
}))
  pageTest(
    `it fits ${name}`,
    "",
    async ({ page, paste, enter, shows }) => {
      for (const row of [
        "1000000000000000001,-999999999999999999,5",
        "4, -3, 5, 1, -8, 2, 9, -1, 6, -4, 3",
      ]) {
        await enter(row);
        await shows("#board", `${row.split(",").length} piles left`);
        await paste("#step-slider", String(row.split(",").length - 2));
        await page.click("#take-1");
        assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
      }
    },
    options,
  );
