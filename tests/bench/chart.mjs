// Draws each case's ratio as a bar, with a tick at its goal.

export function drawChart(results) {
  const [left, top, step, plotWidth] = [230, 64, 22, 460];
  const most = Math.ceil(Math.max(...results.map((result) => result.ratio)));
  const x = (ratio) => Math.round(left + (ratio / most) * plotWidth);
  const bottom = top + results.length * step;

  const grid = Array.from(
    { length: most + 1 },
    (_, ratio) =>
      `<path d="M${x(ratio)} ${top - 4}V${bottom}" stroke="${ratio === 1 ? "#666" : "#ddd"}"/>` +
      `<text x="${x(ratio)}" y="${bottom + 16}" text-anchor="middle">${ratio}×</text>`,
  );
  const bars = results.map(({ name, peer, ratio, bar, missed }, i) => {
    const y = top + i * step;
    const colour = missed ? "#c2410c" : peer === "sink" ? "#8a94a3" : "#2563a8";
    return (
      `<text x="${left - 8}" y="${y + 12}" text-anchor="end">${name}</text>` +
      `<rect x="${left}" y="${y}" width="${x(ratio) - left}" height="15" fill="${colour}"/>` +
      (bar ? `<path d="M${x(bar)} ${y - 2}v19" stroke="#111" stroke-width="2"/>` : "") +
      `<text x="${x(Math.max(ratio, bar ?? 0, 1)) + 6}" y="${y + 12}">${ratio.toFixed(2)}×${missed ? " missed" : ""}</text>`
    );
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 760 ${bottom + 30}" font-family="sans-serif" font-size="12">`,
    `<rect width="100%" height="100%" fill="#fff"/>`,
    `<text x="16" y="24" font-size="15" font-weight="bold">The peer's CPU a request over stonegame's</text>`,
    `<text x="16" y="43" fill="#555">Longer is better. Blue: against simdjson. Grey: against the sink, which solves nothing. Ticks mark the goals.</text>`,
    ...grid,
    ...bars,
    "</svg>\n",
  ].join("\n");
}
