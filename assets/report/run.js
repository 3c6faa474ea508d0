// The report of one run. Its filters live in the address, so a view of it can be linked to.
import { count, data, main, make, money } from "./page.js";

/**
 * @typedef {{requests: number, input_tokens: number, output_tokens: number, cost_usd: number | null}} Usage
 * @typedef {{message: string, path: string | null, line: number | null, detail: string | null}} Reason
 * @typedef {{target: string, status: string, by: string | null, attempts: number, diff: string, reasons: Reason[],
 *   evidence: string[], caveats: string[], verdicts: string[], figures: Record<string, number>, usage: Usage,
 *   seconds: number, exhibit: string | null, patch: string | null}} Task
 */

const PAGE = 200;
const STATUSES = ["accepted", "partial", "unchanged", "review", "rejected", "conflict", "error", "paused", "pending"];
const MEASURES = { milliseconds: "time, ms", creates: "creates", sql: "SQL" };

/** @type {Task[]} */
const tasks = data.tasks;
/** @type {{message: string, targets: string[]}[]} */
const causes = [...data.causes, ...data.caveats];
/** @type {string[]} */
const skipped = data.skipped;
const counts = STATUSES.map((status) => ({ status, number: tasks.filter((task) => task.status === status).length }));
const present = counts.filter(({ number }) => number > 0);

/** @param {string} text @param {boolean} isDiff */
function listing(text, isDiff) {
  /** @type {Record<string, string>} */
  const kinds = isDiff ? { "+": ".added", "-": ".removed", "@": ".dim" } : {};
  const block = make("pre");
  for (const line of text.trimEnd().split("\n")) {
    block.append(make(`span${/^(\+\+\+|---) /.test(line) ? ".dim" : (kinds[line[0]] ?? "")}`, line || " "));
  }
  return block;
}

/** @param {Task[]} some */
function bars(some) {
  const sped = some.filter((task) => task.status === "accepted" && "sql_after" in task.figures);
  if (sped.length === 0) return null;
  const rows = Object.entries(MEASURES).flatMap(([name, label]) => {
    const sum = (/** @type {string} */ when) => sped.reduce((all, task) => all + task.figures[`${name}_${when}`], 0);
    const [before, after] = [sum("before"), sum("after")];
    const [was, is] = [make("i.dim"), make("i.good")];
    was.style.width = `${(100 * before) / Math.max(before, after, 1)}%`;
    is.style.width = `${(100 * after) / Math.max(before, after, 1)}%`;
    return [make("span", label), make("div", was, is), make("span", `${before} → ${after}`)];
  });
  return make("div.bars", ...rows);
}

/** @param {Reason} reason @param {boolean} isQuestion */
function reasonItem({ message, path, line, detail }, isQuestion) {
  const place = path && make("code", `${path}${line ? `:${line}` : ""} `);
  const mark = isQuestion ? make("span.warn", "?") : make("span.bad", "✗");
  return make("li", mark, place, message, detail && listing(detail, false));
}

/** @param {Task} task */
function detailsOf(task) {
  const marks = [
    ...task.evidence.map((line) => make("li", make("span.good", "✓"), line)),
    ...task.caveats.map((line) => make("li", make("span.warn", "!"), line)),
    ...task.reasons.map((reason) => reasonItem(reason, ["review", "paused"].includes(task.status))),
  ];
  const { requests, input_tokens, output_tokens, cost_usd } = task.usage;
  const tokens = count(input_tokens + output_tokens, "token");
  const spent = `${count(requests, "request")}, ${tokens}, cost ${money(cost_usd)}`;
  return make(
    "div",
    bars([task]),
    make("ul.marks", ...marks),
    task.verdicts.length > 0 && make("ol.dim", ...task.verdicts.map((line) => make("li", line))),
    task.exhibit && listing(task.exhibit, true),
    task.patch && make("div", "Not applied. The patch is ", make("code", task.patch)),
    task.diff && listing(task.diff, true),
    make("div.dim", `${task.seconds.toFixed(1)} s, ${spent}`),
  );
}

/** @param {Task} task @param {boolean} isOpen */
function row(task, isOpen) {
  const by = task.by ? `${task.by}, ${count(task.attempts, "attempt")}` : "";
  const head = make(
    "summary",
    make(`span.${task.status}`, task.status),
    make("code", task.target),
    make("span.dim", by),
  );
  const element = /** @type {HTMLDetailsElement} */ (make("details", head));
  if (isOpen) element.append(detailsOf(task));
  else element.addEventListener("toggle", () => element.append(detailsOf(task)), { once: true });
  element.open = isOpen;
  return element;
}

const search = Object.assign(document.createElement("input"), { type: "search", placeholder: "Filter by file" });
const status = document.createElement("select");
const list = make("div");
const shown = make("span.dim");
const more = make("button.more", "Show more");
const causeButtons = causes.map(({ message, targets }) =>
  make("button.cause", make("b", `${targets.length}`), message),
);

function draw() {
  const wanted = new URLSearchParams(location.hash.slice(1));
  const cause = wanted.get("cause") ? Number(wanted.get("cause")) : -1;
  const ofCause = causes[cause] && new Set(causes[cause].targets);
  search.value = wanted.get("file") ?? "";
  status.value = wanted.get("status") ?? "";
  causeButtons.forEach((button, index) => button.setAttribute("aria-pressed", `${index === cause}`));
  const matching = tasks.filter(
    (task) =>
      task.target.includes(search.value) &&
      (!status.value || task.status === status.value) &&
      (!ofCause || ofCause.has(task.target)),
  );
  shown.textContent = `${matching.length.toLocaleString("en")} of ${count(tasks.length, "task")}`;
  list.replaceChildren();
  more.onclick = () => {
    const next = matching.slice(list.children.length, list.children.length + PAGE);
    list.append(...next.map((task) => row(task, matching.length <= 2)));
    more.hidden = list.children.length === matching.length;
  };
  more.click();
}

/** @param {string} name @param {string} value */
function choose(name, value) {
  const wanted = new URLSearchParams(location.hash.slice(1));
  wanted.set(name, value);
  location.replace(`#${wanted}`);
}

/** @param {string} heading @param {HTMLElement[]} items */
function section(heading, items, most = 12) {
  return items.length > 0 ? [make("h2", heading), ...items.slice(0, most)] : [];
}

function totals() {
  const tile = (/** @type {string} */ kind, /** @type {string} */ value, /** @type {string} */ label) =>
    make("div", make(kind, value), make("span.dim", label));
  const shares = present.map(({ status, number }) => {
    const share = make(`span.${status}`);
    share.style.flexGrow = `${number}`;
    return share;
  });
  const tiles = present.map(({ status, number }) => tile(`b.${status}`, number.toLocaleString("en"), status));
  const spending = [tile("b", `${data.usage.requests}`, "requests"), tile("b", money(data.usage.cost_usd), "cost")];
  return [make("div.totals", ...tiles, ...spending), make("div.shares", ...shares)];
}

search.ariaLabel = search.placeholder;
status.ariaLabel = "Status";
status.append(new Option("Any status", ""), ...present.map((one) => new Option(one.status)));
search.addEventListener("input", () => choose("file", search.value));
status.addEventListener("change", () => choose("status", status.value));
causeButtons.forEach((button, index) =>
  button.addEventListener("click", () => choose("cause", button.ariaPressed === "true" ? "" : `${index}`)),
);
window.addEventListener("hashchange", draw);

const together = bars(tasks);
document.title = `regreen ${data.recipe}`;
main.replaceChildren(
  make("h1", document.title),
  make("div.dim", `Run ${data.run}, model: ${data.model}`),
  ...totals(),
  ...(together ? [make("h2", "Before and after, in the files that changed"), together] : []),
  ...section("What is left, by cause", causeButtons.slice(0, data.causes.length)),
  ...section("Caveats", causeButtons.slice(data.causes.length)),
  ...section(
    "Skipped",
    skipped.map((why) => make("div", why)),
    skipped.length,
  ),
  make("h2", "Tasks"),
  make("div.filters", search, status, shown),
  list,
  more,
);
draw();
