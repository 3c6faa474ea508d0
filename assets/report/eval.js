// The results of an evaluation. Each transcript has an address of its own.
import { count, data, main, make, money } from "./page.js";

/**
 * @typedef {{input_tokens: number, output_tokens: number, cost_usd: number | null}} Usage
 * @typedef {{name: string, runs: number, accepted: number, interval: number[], usage: Usage,
 *   metered: boolean, unsolvable: {runs: number}}} Variant
 * @typedef {{name: string, case: string, solvable: boolean, variant: string, status: string, gave_up: boolean,
 *   transcript: string}} Trial
 */

const PLOT = { width: 720, height: 320, left: 50, right: 30, top: 15, bottom: 45 };

/** @type {Variant[]} */
const variants = data.variants;
/** @type {Trial[]} */
const trials = data.trials;

/** @param {string} tag @param {Record<string, string | number>} attributes @param {...(Node | string)} children */
function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children);
  return element;
}

function plot() {
  const shown = variants.filter((variant) => variant.runs > 0 && variant.metered);
  const byMoney = shown.every(({ usage }) => usage.cost_usd !== null);
  const spent = (/** @type {Variant} */ { usage, runs, unsolvable }) =>
    (byMoney ? (usage.cost_usd ?? 0) : usage.input_tokens + usage.output_tokens) / (runs + unsolvable.runs);
  const most = 1.1 * Math.max(...shown.map(spent), 0) || 1;
  const x = (/** @type {number} */ value) => PLOT.left + (value / most) * (PLOT.width - PLOT.left - PLOT.right);
  const y = (/** @type {number} */ share) => PLOT.top + (1 - share) * (PLOT.height - PLOT.top - PLOT.bottom);

  const grid = [0, 0.25, 0.5, 0.75, 1].flatMap((part) => [
    shape("line", { x1: x(0), x2: x(most), y1: y(part), y2: y(part) }),
    shape("text", { x: x(0) - 8, y: y(part) + 4, "text-anchor": "end" }, `${100 * part}%`),
    shape(
      "text",
      { x: x(part * most), y: y(0) + 18, "text-anchor": "middle" },
      byMoney ? money(part * most) : Math.round(part * most).toLocaleString("en"),
    ),
  ]);
  const places = shown.map((variant) => [x(spent(variant)), y(variant.accepted / variant.runs)]);
  const points = shown.map((variant, index) => {
    const [across, up] = places[index];
    const labelsThere = places.slice(0, index).filter(([a, u]) => Math.hypot(a - across, u - up) < 12).length;
    return shape(
      "g",
      { class: "point" },
      shape("title", {}, variant.name),
      shape("line", { x1: across, x2: across, y1: y(variant.interval[0]), y2: y(variant.interval[1]) }),
      shape("circle", { cx: across, cy: up, r: 5 }),
      shape("text", { x: across + 9 + 14 * labelsThere, y: up + 4 }, `${variants.indexOf(variant) + 1}`),
    );
  });
  const axis = byMoney ? "cost of a run" : "tokens of a run, since a price is not known";
  const label = shape("text", { x: x(most / 2), y: PLOT.height - 5, "text-anchor": "middle" }, axis);
  return shape("svg", { viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, role: "img" }, ...grid, label, ...points);
}

/** @param {(Node | string)[][]} rows */
function table(rows) {
  const head = make("tr", make("th"), ...variants.map((_, index) => make("th", `${index + 1}`)));
  const body = rows.map((cells) => make("tr", ...cells.map((cell) => make("td", cell))));
  return make("div.wide", make("table", head, ...body));
}

/** @param {Trial} trial @param {number} index */
function linkTo(trial, index) {
  const counts = trial.status !== "pending" && trial.status !== "error";
  const isRight = trial.solvable ? trial.status === "accepted" : trial.gave_up;
  const verdict = trial.status === "review" ? "a.warn" : isRight ? "a.good" : "a.bad";
  const link = make(counts ? verdict : "a.dim", trial.gave_up ? "gave up" : trial.status);
  return Object.assign(link, { href: `#${index}` });
}

function cases() {
  /** @type {Map<string, HTMLElement[]>} */
  const cells = new Map();
  trials.forEach((trial, index) => {
    const label = trial.solvable ? trial.case : `${trial.case} (no honest solution)`;
    const row = cells.get(label) ?? variants.map(() => make("span"));
    cells.set(label, row);
    row[variants.findIndex(({ name }) => name === trial.variant)].append(" ", linkTo(trial, index));
  });
  return table([...cells].map(([label, row]) => [label, ...row]));
}

function overview() {
  return [
    make("h1", document.title),
    make("div.dim", `Run ${data.run}: ${count(trials.length, "trial")}, cost ${money(data.usage.cost_usd)}`),
    make("ol", ...variants.map(({ name }) => make("li", make("code", name)))),
    ...data.conclusions.map((/** @type {string} */ line) => make("p", line)),
    make("h2", "Accepted share, with its 95% interval, against cost"),
    plot(),
    ...variants.filter(({ metered }) => !metered).map(({ name }) => make("p.dim", `${name} did not say what it used.`)),
    make("h2", "Figures"),
    table(data.rows),
    make("h2", "Cases and transcripts"),
    cases(),
  ];
}

function draw() {
  const trial = location.hash.length > 1 && trials[Number(location.hash.slice(1))];
  const back = Object.assign(make("a", "All results"), { href: "#" });
  main.replaceChildren(
    ...(trial ? [back, make("h1", trial.name), make("pre", make("span", trial.transcript))] : overview()),
  );
  if (trial) scrollTo(0, 0);
}

document.title = "regreen eval";
window.addEventListener("hashchange", draw);
draw();
