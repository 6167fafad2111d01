// Keeps the text box, the address and the three sections on the same row.
import { byId, inputById, piles } from "./draw.js";
import { solve } from "./game.js";
import { TOO_LONG, fitsInAddress, linkTo, textOfLink } from "./link.js";
import { showOutcome } from "./outcome.js";
import { showPlay } from "./play.js";
import { readRow } from "./row.js";
import { showTable } from "./table.js";

const IME_KEY_CODE = 229;

const input = inputById("row");
const results = byId("results");
let latest = 0;
let solving = false;
/** What the box held for the result on show. */
let solvedText = "";

function showStatus() {
  const old = !results.hidden && input.value !== solvedText;
  results.classList.toggle("old", old);
  byId("status").textContent = solving ? "Solving…" : old ? "The result is old" : "";
}

/** @param {bigint[]} stones */
function putInAddress(stones) {
  const link = linkTo(stones);
  if (link === location.hash) return;
  history.pushState(null, "", fitsInAddress(link) ? link : TOO_LONG);
}

/** @param {import("./game.js").Game} game */
function showGame(game) {
  const unlinked = location.hash === TOO_LONG ? " That is too long for a link to hold." : "";
  byId("count").textContent = `Read ${piles(game.stones.length)}.${unlinked}`;
  results.hidden = false;
  showOutcome(game);
  showTable(game);
  showPlay(game);
}

/** @param {boolean} fromAddress whether the row came from there, or has yet to go there */
async function showRow(fromAddress) {
  const mine = ++latest; // a slow answer must not replace a later one
  byId("error").textContent = "";
  try {
    if (fromAddress && location.hash === TOO_LONG)
      throw new Error("That row was too long for a link. Paste it into the box again.");
    const stones = readRow(input.value);
    if (fromAddress && stones.length) input.value = stones.join(", ");
    const text = input.value;
    solving = true;
    showStatus();
    const game = await solve(stones);
    if (mine !== latest) return;
    if (!fromAddress) putInAddress(stones);
    solvedText = text;
    showGame(game);
  } catch (error) {
    if (mine !== latest) return;
    byId("error").textContent = /** @type {Error} */ (error).message;
    results.hidden = true;
  }
  solving = false;
  showStatus();
}

function followAddress() {
  input.value = location.hash === TOO_LONG ? "" : textOfLink(location.hash);
  showRow(true);
}

input.addEventListener("input", showStatus);
byId("row-form").addEventListener("submit", (event) => {
  event.preventDefault();
  showRow(false);
});
input.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey) return;
  // Safari ends a composition before its Enter arrives, and marks that key only by its code.
  if (event.isComposing || event.keyCode === IME_KEY_CODE) return;
  event.preventDefault();
  showRow(false);
});
byId("random").onclick = () => {
  input.value = Array.from({ length: 50_000 }, () => Math.floor(Math.random() * 2001) - 1000).join(
    ", ",
  );
  showRow(false);
};
// A link to the row that the address already holds raises no hashchange.
for (const link of document.querySelectorAll("nav a"))
  link.addEventListener(
    "click",
    () => link.getAttribute("href") === location.hash && followAddress(),
  );
onhashchange = followAddress;
followAddress();
