// The row in the page's address. People keep links, so docs/page.md fixes their format.

/** Firefox refuses an address over 1 MiB, and Chromium loses one over 2 MiB on reload. */
const LONGEST = 1_000_000;

/** Stands in for such a row, since any other address would reload as some other row. */
export const TOO_LONG = "#too-long";

/**
 * @param {bigint[]} stones
 * @returns {string} a fragment, with its `#`
 */
export const linkTo = (stones) => `#${stones.join() || "[]"}`;

/** @param {string} fragment */
export const fitsInAddress = (fragment) => fragment.length <= LONGEST;

/**
 * @param {string} fragment
 * @returns {string} what to put in the box
 */
export function textOfLink(fragment) {
  // Unlike decodeURIComponent, this does not throw on a stray percent sign.
  const query = `row=${fragment.slice(1).replace(/[+&]/g, encodeURIComponent)}`;
  return new URLSearchParams(query).get("row") || "1,2,3,7";
}
