// What the benchmark's reports share.

export const figure = (number) => Number(number.toPrecision(3)).toLocaleString("en");
export const printRow = (...cells) => console.log(`| ${cells.join(" | ")} |`);
export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
