// Keeps the text box, the address and the three sections on the same row.
import { byId, inputById } from "./draw.js";
import { solve, splitRow } from "./game.js";
import { showOutcome } from "./outcome.js";
import { showPlay } from "./play.js";
import { showTable } from "./table.js";

const input = inputById("row");
let latest = 0;

/** @param {boolean} remember whether the row goes into the address */
async function showRow(remember) {
  const mine = ++latest; // a slow answer must not replace a later one
  try {
    const game = await solve(splitRow(input.value));
    if (mine !== latest) return;
    const fragment = `#${game.stones.join() || "[]"}`;
    if (remember && fragment !== location.hash) history.pushState(null, "", fragment);
    byId("error").textContent = "";
    byId("results").hidden = false;
    showOutcome(game);
    showTable(game);
    showPlay(game);
  } catch (error) {
    if (mine !== latest) return;
    byId("error").textContent = /** @type {Error} */ (error).message;
    byId("results").hidden = true;
  }
}

function followAddress() {
  // Unlike decodeURIComponent, this does not throw on a stray percent sign.
  const row = new URLSearchParams(
    `row=${location.hash.slice(1).replace(/[+&]/g, encodeURIComponent)}`,
  ).get("row");
  input.value = (row || "1,2,3,7").replace(/,\s*/g, ", ");
  showRow(false);
}

byId("row-form").addEventListener("submit", (event) => {
  event.preventDefault();
  showRow(true);
});
input.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey) return;
  event.preventDefault();
  showRow(true);
});
byId("random").onclick = () => {
  input.value = Array.from({ length: 50_000 }, () => Math.floor(Math.random() * 2001) - 1000).join(
    ", ",
  );
  showRow(true);
};
// A link to the row that the address already holds raises no hashchange.
for (const link of document.querySelectorAll("nav a"))
  link.addEventListener(
    "click",
    () => link.getAttribute("href") === location.hash && followAddress(),
  );
onhashchange = followAddress;
followAddress();
