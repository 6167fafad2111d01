// The visitor's own text, as a message shows it.

const LONGEST = 30;

/** A character that is not drawn, and is not white space either. */
export const INVISIBLE = /(?!\s)[\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}]/u;

/** @param {string} character */
function spellOut(character) {
  if (!INVISIBLE.test(character)) return character;
  const hex = Number(character.codePointAt(0)).toString(16).toUpperCase();
  return `<U+${hex.padStart(4, "0")}>`;
}

/**
 * @param {string} text
 * @returns {string} its start in quotation marks, with invisible characters spelled out
 */
export function quote(text) {
  const start = Array.from(text.slice(0, LONGEST), spellOut).join("");
  return text.length > LONGEST ? `“${start}…”` : `“${start}”`;
}

/** @param {string} text something that is neither a pile nor a part of the list's shape */
export const outsideError = (text) =>
  new Error(`${quote(text.trim())} lies outside the row. Enter the piles alone, as one list.`);
