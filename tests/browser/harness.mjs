// Opens the page, served by the real binary, in each browser that BROWSERS names.
// SCREENSHOTS=folder also saves pictures.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { createServer, request } from "node:http";
import { after, test } from "node:test";
import puppeteer from "puppeteer-core";
import { startServer } from "../support/server.mjs";

if (process.env.SCREENSHOTS) mkdirSync(process.env.SCREENSHOTS, { recursive: true });

const installed = (name) => execFileSync("which", [name]).toString().trim();
const launchers = {
  chromium: () => ({
    executablePath: process.env.CHROMIUM ?? installed("chromium"),
    // Chromium's sandbox does not start as root, which is how containers run the tests.
    args: ["--no-sandbox"],
  }),
  firefox: () => ({
    browser: "firefox",
    executablePath: process.env.FIREFOX ?? installed("firefox-esr"),
  }),
};

export const server = await startServer();
export const browsers = new Map();
for (const name of process.env.BROWSERS?.split(/[ ,]+/) ?? Object.keys(launchers))
  browsers.set(name, await puppeteer.launch(launchers[name]()));

let nextAnswer;
/** Has `respond(response)` answer the next request to solve, in the server's place. */
export const answerNextWith = (respond) => (nextAnswer = respond);

// Every test goes through a proxy that knows only /games/, which any absolute URL would miss.
const proxy = createServer((from, to) => {
  if (!from.url.startsWith("/games/")) return to.writeHead(404).end();
  if (from.method === "POST" && nextAnswer) {
    nextAnswer(to);
    return (nextAnswer = undefined);
  }
  const options = { method: from.method, headers: from.headers };
  const relay = (answer) => answer.pipe(to.writeHead(answer.statusCode, answer.headers));
  const onward = request(server.url + from.url.slice("/games".length), options, relay);
  from.pipe(onward.on("error", () => to.destroy()));
});
await once(proxy.listen(0, "127.0.0.1"), "listening");
export const home = `http://127.0.0.1:${proxy.address().port}/games/`;

after(async () => {
  for (const browser of browsers.values()) await browser.close();
  proxy.close();
  await server.stop();
});

/** What a visitor does on a page and sees there. */
function visitorOf(page) {
  const texts = (selector) => page.$$eval(selector, (all) => all.map((one) => one.textContent));
  const paste = (selector, value) =>
    page.$eval(
      selector,
      (field, value) => {
        field.value = value;
        field.dispatchEvent(new Event("input"));
      },
      value,
    );
  const press = async (selector, key) => {
    await page.focus(selector);
    await page.keyboard.press(key);
  };
  const enter = async (row) => {
    await paste("#row", row);
    await press("#row", "Enter");
  };
  const shows = (selector, text) =>
    page
      .waitForFunction(
        (selector, text) => {
          const found = document.querySelector(selector);
          return found?.checkVisibility() && found.textContent.includes(text);
        },
        { polling: 20 },
        selector,
        text,
      )
      .catch(async () =>
        assert.fail(`${selector} shows “${await texts(selector)}”, not “${text}”`),
      );
  const address = () => page.evaluate(() => location.href);
  return { page, texts, paste, press, enter, shows, address };
}

/** Fails the test on a script error, a policy violation or a request to anywhere else. */
export function pageTest(name, fragment, body, { dark, ...viewport } = {}) {
  for (const [browserName, browser] of browsers)
    test(`${browserName}: ${name}`, async (context) => {
      const page = await browser.newPage();
      context.after(() => page.close());
      page.setDefaultTimeout(10_000);
      await page.setViewport({ width: 960, height: 900, ...viewport });
      // Puppeteer can ask only Chromium for a colour scheme.
      if (dark && browserName === "chromium")
        await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: "dark" }]);
      await page.evaluateOnNewDocument(() =>
        addEventListener("securitypolicyviolation", (event) => console.error(event.blockedURI)),
      );
      const faults = [];
      const failedSolve = (line) => line.location().url === `${home}solve`;
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("console", (line) => failedSolve(line) || faults.push(line.text()));
      page.on("request", (sent) => sent.url().startsWith(home) || faults.push(sent.url()));

      await page.goto(home + fragment);
      await page.waitForSelector("#results:not([hidden]), #error:not(:empty)");
      await body(visitorOf(page));
      if (process.env.SCREENSHOTS)
        await page.screenshot({
          path: `${process.env.SCREENSHOTS}/${context.name.replace(/\W+/g, "-")}.png`,
          fullPage: true,
        });
      assert.deepEqual(faults, []);
    });
}
