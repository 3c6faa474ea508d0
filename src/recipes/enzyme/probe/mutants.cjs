// The functions that instrumented components call at each mutation site. At most one mutant is active. The other sites
// return their value unchanged, and record it for coverage.
"use strict";

const { inspect } = require("node:util");

/** @typedef {{site: number, kind: string, detail: string}} Mutant */
/** @typedef {{original: string, mutated: string}} MutatedValue */

// A mutant may make a loop endless, from inside or from before it. The loop may also be a chain of renders.
const MAX_ACTIVATIONS = 100_000;
const MAX_ITERATIONS = 200_000;
const STEPS_BETWEEN_CHECKS = 50;
const MAX_FACTS_PER_SITE = 200;
const MAX_LEAVES_PER_PROP = 40;
const MAX_PROP_DEPTH = 6;
const MAX_VALUE_LENGTH = 120;
// A mutant may leave the first values that it gets unchanged.
const MAX_ACTIVATIONS_DESCRIBED = 20;
const YEAR_MS = 366 * 24 * 3600 * 1000;

/** @param {unknown} value */
const isText = (value) => typeof value === "number" || (typeof value === "string" && value.trim() !== "");

/** @param {any} props @returns {string[]} */
const classesOf = ({ className }) => (typeof className === "string" ? className.split(/\s+/).filter(Boolean) : []);

/** @param {any} type @returns {string} */
const nameOf = (type) =>
  typeof type === "string" ? type : (type?.displayName ?? type?.name ?? type?.render?.name ?? "");

/** A different value, of the same type where that is safe. @param {any} value */
function altered(value) {
  if (typeof value === "boolean") return !value;
  if (typeof value === "number") return value + 1;
  if (typeof value === "string") return `${value}0`;
  if (typeof value === "function") return () => null;
  if (Array.isArray(value)) return value.length > 0 ? value.slice(1) : ["0"];
  if (typeof value?.getTime === "function") return new value.constructor(value.getTime() + YEAR_MS);
  return value === undefined || value === null ? "0" : undefined;
}

/** Whether a value is an array or a plain object, from any realm, and not a React element. @param {any} value */
function isData(value) {
  if (typeof value !== "object" || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return Array.isArray(value) || ((!prototype || !Object.getPrototypeOf(prototype)) && !("$$typeof" in value));
}

/**
 * The innermost values of a prop, each with a path such as `options.zoom`. No getter is called.
 * @param {string} path @param {any} value @returns {Generator<[string, unknown]>}
 */
function* leavesOf(path, value, depth = 0) {
  const keys = depth < MAX_PROP_DEPTH && isData(value) ? Object.keys(value) : [];
  if (keys.length === 0 || keys.some((key) => key.includes("."))) return yield [path, value];
  for (const key of keys)
    yield* leavesOf(`${path}.${key}`, Object.getOwnPropertyDescriptor(value, key)?.value, depth + 1);
}

/**
 * A copy with the value at `keys` replaced.
 * @param {any} data @param {string[]} keys @param {Function} replace @returns {any}
 */
function replacedAt(data, [key, ...rest], replace) {
  if (key === undefined) return replace(data);
  if (!isData(data)) return data;
  const copy = Array.isArray(data) ? data.slice() : Object.assign(Object.create(Object.getPrototypeOf(data)), data);
  return Object.assign(copy, { [key]: replacedAt(data[key], rest, replace) });
}

/** @param {any} React @param {any} element @param {Mutant} mutant */
function mutateElement(React, element, { kind, detail }) {
  const { props, ref } = element;
  const key = element.key ?? undefined; // createElement would turn null into the key "null"
  const classes = classesOf(props);
  /** @param {object} changes @param {unknown} [type] */
  const changed = (changes, type = element.type) => React.createElement(type, { ...props, key, ref, ...changes });
  switch (kind) {
    case "removed":
      return null;
    case "doubled":
      return React.createElement(React.Fragment, { key }, element, changed({ ref: null, key: "twin" }));
    case "tag":
      return changed({}, element.type === "u" ? "s" : "u");
    case "text":
    case "other_text": {
      /** @param {unknown} child */
      const mutateText = (child) => (isText(child) ? `${kind === "text" ? child : "~"}0` : child);
      const { children } = props;
      return changed({ children: Array.isArray(children) ? children.map(mutateText) : mutateText(children) });
    }
    case "stray_text":
      return changed({ children: [props.children, "~"].flat() });
    case "class_lost":
      return changed({ className: classes.filter((name) => name !== detail).join(" ") });
    case "class_added":
      return changed({ className: [...classes, detail].join(" ") });
    default: {
      const [name, ...keys] = detail.split(".");
      return changed({ [name]: replacedAt(props[name], keys, kind === "prop" ? altered : () => undefined) });
    }
  }
}

/** The part of a site's value that the mutant changes. @param {any} value @param {Mutant} mutant */
function partMutated(value, { kind, detail }) {
  if (kind === "tag") return value?.type;
  if (kind.endsWith("text")) return [value?.props?.children].flat().filter(isText).join("");
  if (kind.startsWith("class")) return value?.props?.className;
  if (kind.startsWith("prop")) return detail.split(".").reduce((data, key) => data?.[key], value?.props);
  return value;
}

/** @param {any} value */
function shown(value) {
  const text = value?.$$typeof
    ? `<${nameOf(value.type)}>`
    : inspect(value, { depth: 1, breakLength: Infinity, maxArrayLength: 6, customInspect: false }).replace(/\s+/g, " ");
  return text.length > MAX_VALUE_LENGTH
    ? `${text.slice(0, MAX_VALUE_LENGTH).replace(/[\ud800-\udbff]$/, "")} ...`
    : text;
}

/** @param {string} name @param {unknown} value */
function factsAboutProp(name, value) {
  const facts = [`prop:${name}`];
  if (isText(value) && String(value).length <= MAX_VALUE_LENGTH) facts.push(`value:${name}=${value}`);
  let count = 0;
  for (const [path, leaf] of leavesOf(name, value)) {
    if (leaf !== undefined) facts.push(`${typeof leaf === "function" ? "function" : "leaf"}:${path}`);
    if (++count === MAX_LEAVES_PER_PROP) break;
  }
  return facts;
}

/** @param {any} element @returns {string[]} */
function factsAbout({ type, props }) {
  const given = Object.keys(props).filter((name) => name !== "children");
  return [
    `${typeof type === "string" ? "tag" : "component"}:${nameOf(type)}`,
    ...classesOf(props).map((name) => `class:${name}`),
    ...given.flatMap((name) => factsAboutProp(name, props[name])),
    ...[props.children]
      .flat()
      .filter(isText)
      .map((text) => `text:${String(text).trim().slice(0, 80)}`),
  ];
}

/** Unlike the clock, this does not depend on the machine's load. */
function cpuMilliseconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

class Mutants {
  /** @type {Mutant | undefined} */
  active;
  /** @type {() => unknown} */
  react = () => undefined;
  #fired = 0;
  #iterations = 0;
  #steps = 0;
  /** The CPU time of the process at which the running round is taken for endless. */
  deadline = Infinity;
  /** The first value that the active mutant changed. @type {MutatedValue | undefined} */
  value;
  /** By case and then by site. @type {Map<number, Map<number, Set<string>>>} */
  #seen = new Map();
  /** @type {Map<number, Set<string>> | undefined} */
  #seenNow;

  /** @param {number | undefined} index */
  coverFor(index) {
    if (index !== undefined && !this.#seen.has(index)) this.#seen.set(index, new Map());
    this.#seenNow = index === undefined ? undefined : this.#seen.get(index);
  }

  /** Returns how often the mutant took effect. */
  deactivate() {
    const fired = this.#fired;
    this.active = undefined;
    this.value = undefined;
    this.#fired = this.#iterations = 0;
    return fired;
  }

  coverage() {
    return [...this.#seen].flatMap(([index, sites]) =>
      [...sites].map(([site, seen]) => ({ index, site, seen: [...seen] })),
    );
  }

  /** @template T @param {(value: T) => string[]} describe @param {(value: T, mutant: Mutant) => unknown} mutate */
  #site(describe, mutate) {
    return (/** @type {number} */ site, /** @type {T} */ value) => {
      if (++this.#steps % STEPS_BETWEEN_CHECKS === 0 && cpuMilliseconds() > this.deadline) {
        this.#steps--;
        throw new RangeError("a mutant made the component render without end");
      }
      if (this.#seenNow) {
        const seen = this.#seenNow.get(site) ?? new Set();
        this.#seenNow.set(site, seen);
        if (seen.size < MAX_FACTS_PER_SITE) for (const fact of describe(value)) seen.add(fact);
      }
      if (this.active?.site !== site) return value;
      if (++this.#fired > MAX_ACTIVATIONS) throw new RangeError("a mutant made a loop endless");
      const mutated = mutate(value, this.active);
      if (!this.value && this.#fired <= MAX_ACTIVATIONS_DESCRIBED) this.#describe(value, mutated, this.active);
      return mutated;
    };
  }

  /** @param {unknown} before @param {unknown} after @param {Mutant} mutant */
  #describe(before, after, mutant) {
    const [original, mutated] = [before, after].map((value) => shown(partMutated(value, mutant)));
    if (original !== mutated) this.value = { original, mutated };
  }

  hooks() {
    /** @param {unknown} list */
    const lengthOf = (list) => (Array.isArray(list) ? list.length : 0);
    return {
      iterate: () => {
        if (this.#fired > 0 && ++this.#iterations > MAX_ITERATIONS)
          throw new RangeError("a mutant made a loop endless");
      },
      condition: this.#site(
        (value) => [String(Boolean(value))],
        (_, { kind }) => kind === "always",
      ),
      argument: this.#site(() => [], altered),
      element: this.#site(
        (/** @type {any} */ element) => (element?.props ? factsAbout(element) : []),
        (element, mutant) => (element?.props ? mutateElement(this.react(), element, mutant) : element),
      ),
      list: this.#site(
        (list) => [["empty", "one"][lengthOf(list)] ?? "several"],
        (list, { kind }) => (!Array.isArray(list) ? list : kind === "shorter" ? list.slice(1) : [...list].reverse()),
      ),
    };
  }
}

module.exports = { Mutants, cpuMilliseconds, nameOf };
