// A position in a text that only moves forward.

const WHITE_SPACE = /\s*/y;

export class Scanner {
  #text;
  #position = 0;

  /** @param {string} text */
  constructor(text) {
    this.#text = text;
  }

  /**
   * Moves past a pattern, and past any white space before it.
   * @param {RegExp} pattern with the sticky flag
   * @returns {RegExpExecArray | null} null if it is not next, and then the position stays
   */
  take(pattern) {
    WHITE_SPACE.lastIndex = this.#position;
    WHITE_SPACE.test(this.#text);
    pattern.lastIndex = WHITE_SPACE.lastIndex;
    const match = pattern.exec(this.#text);
    if (match) this.#position = pattern.lastIndex;
    return match;
  }

  /** @param {number} count of characters */
  skip(count) {
    this.#position += count;
  }

  get rest() {
    return this.#text.slice(this.#position);
  }
}
