// Takes DOM snapshots, and describes their elements with the project's own version of Testing Library.
"use strict";

const { ignoringErrors } = require("./cleanup.cjs");

/** @param {Element} top @returns {Element[]} */
const allOf = (top) => [top, ...top.querySelectorAll("*")];

/** @param {Element} element */
const kindOf = (element) => element.getAttribute("role") ?? element.localName;

class DomSnapshots {
  /** @type {Map<string, {number: number, copies: Element[]}>} */
  #byHtml = new Map();
  /** The tag and the role of each element that a test has looked at. @type {Set<string>} */
  #kindsInUse = new Set();

  /** @param {Element[]} tops @returns {{number: number, elements: Element[]}} */
  take(tops) {
    const html = tops.map((top) => top.outerHTML).join("\n");
    const copies = () => tops.map((top) => /** @type {Element} */ (top.cloneNode(true)));
    const snapshot = this.#byHtml.get(html) ?? { number: this.#byHtml.size, copies: copies() };
    this.#byHtml.set(html, snapshot);
    return { number: snapshot.number, elements: tops.flatMap(allOf) };
  }

  /** @param {Element[]} elements */
  noteUse(elements) {
    for (const element of elements) this.#kindsInUse.add(kindOf(element));
  }

  /** @param {any} library @param {Document} document */
  describeAll(library, document) {
    const rules = rulesThatHide(document);
    const sheets = [...document.querySelectorAll("style")];
    const restore = sheets.map((sheet) => {
      const { parentNode, nextSibling } = sheet;
      sheet.remove();
      return () => parentNode?.insertBefore(sheet, nextSibling);
    });
    const sheet = document.head.appendChild(document.createElement("style"));
    const described = [...this.#byHtml].map(([html, { copies }]) => {
      sheet.textContent = rules.flatMap((rule) => (mayMatch(rule.selectorText, html) ? rule.cssText : [])).join("\n");
      const wrapper = document.body.appendChild(document.createElement("div"));
      for (const copy of copies) wrapper.appendChild(copy);
      const elements = describe(library, wrapper, this.#kindsInUse);
      document.body.removeChild(wrapper);
      return { html, elements };
    });
    sheet.remove();
    for (const putBack of restore.reverse()) putBack();
    return described;
  }
}

/**
 * jsdom matches every rule against every element, and only these rules bear on names and visibility.
 * @param {Document} document @returns {CSSStyleRule[]}
 */
function rulesThatHide(document) {
  const rules = [...document.styleSheets].flatMap((sheet) => /** @type {CSSStyleRule[]} */ ([...sheet.cssRules]));
  return rules.filter(({ selectorText, style }) => selectorText && (style.display || style.visibility));
}

/** @param {string} selectors @param {string} html */
const mayMatch = (selectors, html) =>
  selectors
    .replace(/\([^()]*\)|\[.*?\]/g, "")
    .split(",")
    .some((selector) => (selector.match(/(?<=\.)[\w-]+/g) ?? []).every((name) => html.includes(name)));

/** @param {any} library @param {Element} wrapper @param {Set<string>} kindsInUse */
function describe(library, wrapper, kindsInUse) {
  const elements = [...wrapper.querySelectorAll("*")];
  const numbers = new Map(elements.map((element, number) => [element, number]));
  const facts = elements.map((element) => ({
    parent: numbers.get(/** @type {Element} */ (element.parentNode)) ?? -1,
    tag: element.localName,
    attributes: Object.fromEntries([...element.attributes].map(({ name, value }) => [name, value])),
    content: element.textContent?.slice(0, 500),
    roles: /** @type {string[]} */ ([]),
    labels: /** @type {string[]} */ ([]),
    name: "",
    text: "",
    hidden: false,
  }));
  /** Queries may also match the wrapping element, which is ignored. @param {Element} element */
  const factsOf = (element) => facts[numbers.get(element) ?? -1] ?? { roles: [], labels: [] };
  /** A matcher function that records the text of each candidate. @param {"name" | "text"} fact */
  const recordingMatcher = (fact) => {
    const matcher = (/** @type {string} */ text, /** @type {Element} */ element) => {
      factsOf(element)[fact] = text;
      return true;
    };
    // The library's `instanceof Function` check accepts only functions from the test's own realm.
    return Object.setPrototypeOf(matcher, Object.getPrototypeOf(library.queryAllByText));
  };

  const implicit = Object.keys(ignoringErrors(() => library.getRoles(wrapper, { hidden: true })) ?? {});
  const explicit = facts.flatMap(({ attributes }) => attributes.role?.split(" ") ?? []);
  for (const role of new Set([...implicit, ...explicit].filter((name) => name && name !== "generic"))) {
    /** @type {Element[]} */
    const found = library.queryAllByRole(wrapper, role, { hidden: true });
    for (const element of found) factsOf(element).roles.push(role);
    // Names and visibility need computed styles, which are very slow under a large style sheet.
    if (!found.some((element) => kindsInUse.has(kindOf(element)))) continue;
    for (const element of library.queryAllByRole(wrapper, role, { hidden: true, name: recordingMatcher("name") }))
      factsOf(element).hidden = library.isInaccessible?.(element) ?? false;
  }
  library.queryAllByText(wrapper, recordingMatcher("text"));
  const labels = facts.flatMap(({ tag, text, attributes }) =>
    tag === "label" ? text : (attributes["aria-label"] ?? []),
  );
  for (const label of new Set(labels.filter(Boolean))) {
    for (const element of library.queryAllByLabelText(wrapper, label)) factsOf(element).labels.push(label);
  }
  return facts;
}

module.exports = { DomSnapshots };
