// Bars, the grid of notes, and the trend. A tally has a count for each state.

import { HEALTH, STATES, summary } from "./data.js";
import { fill, h } from "./elements.js";
import { dayName, number } from "./words.js";

const total = (values) => values.reduce((sum, value) => sum + value, 0);
export const presentIn = (tally) => HEALTH.filter((state) => tally[state]);
const described = (tally) => presentIn(tally).map((state) => `${number(tally[state])} ${state}`).join(", ");

export function healthBar(tally) {
  return h("div.bar", { role: "img", "aria-label": described(tally), title: described(tally) },
    presentIn(tally).map((state) => h(`span.${state}`, { style: { flexGrow: tally[state] } })));
}

export function legend(tally) {
  return h("ul.legend", presentIn(tally).map((state) =>
    h("li", { title: STATES[state] }, h(`span.dot.${state}`), h("b", number(tally[state])), state)));
}

/** A square for each note, or for each few. A state that has any note has a square. */
export function waffle(tally) {
  const notes = total(HEALTH.map((state) => tally[state]));
  const unit = Math.ceil(notes / 300);
  const squares = presentIn(tally).flatMap((state) => Array(Math.max(1, Math.round(tally[state] / unit))).fill(state));
  const rows = Math.max(1, Math.floor(Math.sqrt(squares.length / 2.4)));
  const columns = Math.max(9, Math.ceil(squares.length / rows));
  return h("figure",
    h("svg.waffle", { viewBox: `0 0 ${columns} ${rows}`, role: "img", "aria-label": described(tally) },
      squares.map((state, at) =>
        h(`rect.${state}`, { x: Math.floor(at / rows), y: at % rows, width: 0.82, height: 0.82, rx: 0.18 }))),
    legend(tally),
    h("p.muted", unit === 1 ? "Each square is a note." : `Each square is about ${unit} notes.`));
}

/** The trend of one project, or of all, with each day's place from 0 to 100. */
function trendOf(project) {
  const times = summary.trend.map((point) => Date.parse(point.day));
  const count = (counts) => total(Object.entries(counts).map(([name, n]) => (!project || name === project ? n : 0)));
  return summary.trend.map((point, at) => ({
    day: point.day,
    x: (100 * (times[at] - times[0])) / (times[times.length - 1] - times[0]),
    stale: count(point.stale),
    doubted: count(point.doubted),
  }));
}

const peak = (points) => Math.max(1, ...points.map((point) => point.stale + point.doubted));

/** The stale notes, with the doubted ones stacked on them. */
function layers(points, top) {
  const edge = (height) => points.map((point) => `${point.x},${100 - (100 * height(point)) / top}`);
  const [ground, stale, both] = [edge(() => 0), edge((p) => p.stale), edge((p) => p.stale + p.doubted)];
  return Object.entries({ doubted: [both, stale], stale: [stale, ground] })
    .filter(([state]) => points.some((point) => point[state]))
    .map(([state, [upper, lower]]) => [
      h(`path.area.${state}`, { d: `M${[...upper, ...[...lower].reverse()].join("L")}Z` }),
      h(`path.line.${state}`, { d: `M${upper.join("L")}` }),
    ]);
}

const STRETCHED = { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" };

export function sparkline(project) {
  const points = trendOf(project);
  return points.length > 1 && h("svg.spark", STRETCHED, layers(points, peak(points)));
}

/** A pointer or the arrow keys pick the day whose counts are read out. */
export function trendChart() {
  const points = trendOf();
  if (points.length < 2) return h("p.empty", "The trend starts once the vault has a day of git history.");
  const magnitude = 10 ** Math.max(0, Math.floor(Math.log10(peak(points) / 2)));
  const steps = [1, 1.5, 2, 3, 4, 5, 6, 8, 10].map((step) => step * magnitude).filter(Number.isInteger);
  const top = 2 * Math.min(...steps.filter((step) => 2 * step >= peak(points)));
  const cursor = h("line.cursor", { y1: 0, y2: 100 });
  const reading = h("ul.legend", { "aria-live": "polite" });
  let picked;
  function pick(at) {
    const point = points[(picked = Math.max(0, Math.min(at, points.length - 1)))];
    for (const end of ["x1", "x2"]) cursor.setAttribute(end, String(point.x));
    fill(reading, h("li.muted", dayName(point.day)),
      ["stale", "doubted"].map((state) => h("li", h(`span.dot.${state}`), h("b", number(point[state])), state)));
  }
  function onpointermove(event) {
    const x = (100 * (event.clientX - chart.getBoundingClientRect().left)) / chart.clientWidth;
    const distances = points.map((point) => Math.abs(point.x - x));
    pick(distances.indexOf(Math.min(...distances)));
  }
  const onkeydown = (event) => pick(picked + ({ ArrowLeft: -1, ArrowRight: 1 }[event.key] ?? 0));
  const chart = h("div.trend",
    { tabindex: 0, role: "group", "aria-label": "Trend. The arrow keys pick a day.", onpointermove, onkeydown },
    [0, 0.5, 1].map((share) =>
      h("div.level", { style: { bottom: `${100 * share}%` } }, h("span.muted", number(top * share)))),
    h("svg", STRETCHED, layers(points, top), cursor));
  pick(points.length);
  return [reading, chart, h("p.days.muted", [points[0], points[points.length - 1]].map((point) => h("span", dayName(point.day))))];
}
