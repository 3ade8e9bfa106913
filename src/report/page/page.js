// Draws the figures of report/document.hpp with plotly, each as one chart so that it saves as one SVG.
"use strict";

const INK = "#1b1f24";
const WIDEST_PANEL = 400; // in a figure of three or more columns

// Plotly reads some HTML tags in its labels.
const plain = (text) =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll("\n", "<br>");

async function readData() {
  const bytes = Uint8Array.from(atob(document.getElementById("data").textContent), (c) => c.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

function markStyle({ mark, colour, x }) {
  const [size, opacity] = x.length > 1000 ? [3, 0.4] : x.length > 100 ? [4.5, 0.5] : [6, 0.45];
  const line = { color: colour, width: 1.8 };
  return {
    points: { mode: "markers", marker: { color: colour, size, opacity } },
    estimates: { mode: "markers", marker: { color: colour, size: 10, symbol: "diamond" } },
    line: { mode: "lines", line, hoverinfo: "skip" },
    // Markers make Plotly pad the axis, without which the frame would hide the last step.
    steps: { mode: "lines+markers", line: { ...line, shape: "hv" }, marker: { size: x.length > 40 ? 2 : 4 } },
    bars: { type: "bar", marker: { color: colour, opacity: 0.3 }, hoverinfo: "skip" },
    guide: { mode: "lines", line: { color: "#555", width: 1, dash: "4px,3px" }, hoverinfo: "skip" },
  }[mark];
}

function trace(series, suffix) {
  const bars = (array) => ({ array, visible: array.length > 0, color: series.colour, thickness: 1.5, width: 4 });
  return {
    x: series.x,
    y: series.y,
    xaxis: "x" + suffix,
    yaxis: "y" + suffix,
    name: plain(series.legend),
    showlegend: series.legend !== "",
    error_x: bars(series.xMargin),
    error_y: bars(series.yMargin),
    hoverinfo: "none",
    ...markStyle(series),
  };
}

// Plotly's own ticks on a logarithmic axis are bare digits between the powers of ten.
function logTicks(values) {
  const positive = values.filter((value) => value > 0);
  const [low, high] = [Math.min(...positive), Math.max(...positive)];
  if (!(high / low > 3)) return {};
  const steps = high / low > 100 ? [1] : high / low > 25 ? [1, 3] : high / low > 8 ? [1, 2, 5] : [1, 2, 3, 5, 7];
  const tickvals = [];
  const first = Math.floor(Math.log10(low));
  const stride = Math.ceil(Math.log10(high / low) / 5);
  for (let power = first; power <= Math.log10(high) + 1; power += stride) {
    tickvals.push(...steps.map((step) => Number(`${step}e${power}`)));
  }
  const label = (value) => {
    if (value >= 0.01 && value < 1e4) return String(value);
    const [step, power] = value.toExponential(0).split("e");
    return `${step === "1" ? "" : step + "×"}10<sup>${String(Number(power)).replace("-", "−")}</sup>`;
  };
  return { tickvals, ticktext: tickvals.map(label) };
}

function axis(panel, direction) {
  const { title, log, range, names } = panel[direction];
  const values = panel.series.flatMap((series) => series[direction]);
  const style = {
    title: { text: plain(title), standoff: 6 },
    type: log ? "log" : "linear",
    showline: true,
    mirror: true,
    linecolor: INK,
    ticks: "outside",
    ticklen: 4,
    tickangle: 0,
    nticks: 7,
    showgrid: false,
    zeroline: false,
    exponentformat: "power",
  };
  if (log) Object.assign(style, logTicks(values));
  if (range.length > 0) style.range = [...range];
  if (!log && values.every(Number.isInteger) && Math.max(...values) - Math.min(...values) < 7) style.dtick = 1;
  if (names.length > 0) {
    const ends = [-0.6, names.length - 0.4];
    style.range = direction === "y" ? ends.reverse() : ends;
    Object.assign(style, { tickmode: "array", tickvals: [...names.keys()], ticktext: names.map(plain) });
  }
  return style;
}

// Sizes are in pixels. Each panel has a cell, with room around its frame for ticks and titles.
function measure(figure, available) {
  const { panels, aspect } = figure;
  const fitting = Math.max(1, Math.floor(available / 230));
  const columns = Math.min(figure.columns, panels.length, fitting);
  const rows = Math.ceil(panels.length / columns);
  const legend = panels.some((panel) => panel.series.some((series) => series.legend)) ? 130 : 0;
  const widest = figure.columns > 2 ? WIDEST_PANEL : 620;
  const cellWidth = Math.min(widest, (available - legend) / columns);
  const room = { left: panels[0].y.names.length > 0 ? 92 : 58, right: 14, top: 26, bottom: 52 };
  const cellHeight = (cellWidth - room.left - room.right) * aspect + room.top + room.bottom;
  const [width, height] = [Math.floor(columns * cellWidth + legend), Math.floor(rows * cellHeight)];
  return { columns, cellWidth, cellHeight, room, width, height };
}

function chart(figure, available) {
  const { columns, cellWidth, cellHeight, room, width, height } = measure(figure, available);
  const layout = {
    width,
    height,
    margin: { l: 0, r: 0, t: 0, b: 0, autoexpand: false },
    font: { family: "Helvetica, Arial, sans-serif", size: 11.5, color: INK },
    legend: { x: (columns * cellWidth) / width, xanchor: "left", y: 1 - room.top / height, yanchor: "top" },
    showlegend: width > columns * cellWidth + 1,
    hovermode: "closest",
    bargap: 0,
    annotations: [],
  };
  const traces = figure.panels.flatMap((panel, index) => {
    const suffix = index === 0 ? "" : index + 1;
    const [x, y] = [(index % columns) * cellWidth, Math.floor(index / columns) * cellHeight];
    const across = [x + room.left, x + cellWidth - room.right].map((edge) => edge / width);
    const down = [y + cellHeight - room.bottom, y + room.top].map((edge) => 1 - edge / height);
    layout["xaxis" + suffix] = { ...axis(panel, "x"), domain: across, anchor: "y" + suffix };
    layout["yaxis" + suffix] = { ...axis(panel, "y"), domain: down, anchor: "x" + suffix };
    const place = { xref: `x${suffix} domain`, yref: `y${suffix} domain`, y: 1, showarrow: false };
    if (panel.title) {
      const text = `<b>${plain(panel.title)}</b>`;
      layout.annotations.push({ ...place, text, x: 0.5, xanchor: "center", yanchor: "bottom", yshift: 2, font: { size: 13 } });
    }
    if (panel.inset) {
      const corner = { x: 0, xanchor: "left", yanchor: "top", align: "left", borderpad: 5 };
      layout.annotations.push({ ...place, ...corner, text: plain(panel.inset) });
    }
    return panel.series.map((series) => trace(series, suffix));
  });
  return { traces, layout };
}

function showTip({ points: [point], event }, figure, molecules) {
  const all = figure.panels.flatMap((panel) => panel.series.map((series) => ({ panel, series })));
  const { panel, series } = all[point.curveNumber];
  const tip = document.getElementById("tip");
  const add = (tag, properties) => tip.append(Object.assign(document.createElement(tag), properties));
  tip.replaceChildren();
  const molecule = molecules[series.molecules[point.pointIndex]];
  if (molecule?.svg) add("img", { src: "data:image/svg+xml," + encodeURIComponent(molecule.svg) });
  add("strong", { textContent: molecule?.name ?? series.notes[point.pointIndex] ?? series.legend });
  if (molecule) add("div", { textContent: molecule.smiles });
  for (const direction of ["x", "y"]) {
    const { title, names } = panel[direction];
    add("div", { textContent: names[point[direction]] ?? `${title}: ${Number(point[direction].toPrecision(4))}` });
  }
  tip.hidden = false;
  const beside = (at, size, limit) => Math.max(0, at + 16 + size < limit ? at + 16 : at - 16 - size) + "px";
  tip.style.left = beside(event.clientX, tip.offsetWidth, innerWidth);
  tip.style.top = beside(event.clientY, tip.offsetHeight, innerHeight);
}

function save(block) {
  const filename = block.dataset.name;
  const plot = block.querySelector(".plot");
  if (plot) {
    Plotly.downloadImage(plot, { format: "svg", filename, width: plot.layout.width, height: plot.layout.height });
  } else {
    Object.assign(document.createElement("a"), { href: block.querySelector("img").src, download: filename + ".svg" }).click();
  }
}

readData().then(({ figures, molecules }) => {
  const available = document.querySelector("main").clientWidth;
  const waiting = new Set(document.querySelectorAll(".plot"));
  function draw(plot) {
    if (!waiting.delete(plot)) return;
    const figure = figures[plot.dataset.figure];
    const { traces, layout } = chart(figure, available);
    Plotly.newPlot(plot, traces, layout, { displayModeBar: false });
    plot.on("plotly_hover", (hover) => showTip(hover, figure, molecules));
    plot.on("plotly_unhover", () => (document.getElementById("tip").hidden = true));
  }
  // A large report has dozens of figures, so each is drawn as it nears the window.
  const observer = new IntersectionObserver(
    (entries) => entries.forEach((entry) => entry.isIntersecting && draw(entry.target)),
    { rootMargin: "400px" },
  );
  for (const plot of waiting) {
    plot.style.height = measure(figures[plot.dataset.figure], available).height + "px";
    observer.observe(plot);
  }
  addEventListener("beforeprint", () => waiting.forEach(draw));
  for (const button of document.querySelectorAll("figure button")) {
    button.addEventListener("click", () => save(button.closest("figure")));
  }
});
