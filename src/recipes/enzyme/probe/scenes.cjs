// Copies of the document as Testing Library would have met it, and what the project's own version of it sees there.
"use strict";

const { attempt } = require("./page.cjs");

/** @param {Element} top @returns {Element[]} */
const allOf = (top) => [top, ...top.querySelectorAll("*")];

class Scenes {
  /** @type {Map<string, {number: number, copies: Element[]}>} */
  #byHtml = new Map();

  /** @param {Element[]} tops @returns {{number: number, elements: Element[]}} */
  take(tops) {
    const html = tops.map((top) => top.outerHTML).join("\n");
    const copies = () => tops.map((top) => /** @type {Element} */ (top.cloneNode(true)));
    const scene = this.#byHtml.get(html) ?? { number: this.#byHtml.size, copies: copies() };
    this.#byHtml.set(html, scene);
    return { number: scene.number, elements: tops.flatMap(allOf) };
  }

  /** @param {any} library @param {Document} document */
  describeAll(library, document) {
    return [...this.#byHtml].map(([html, { copies }]) => {
      const stage = document.body.appendChild(document.createElement("div"));
      for (const copy of copies) stage.appendChild(copy);
      const elements = describe(library, stage);
      document.body.removeChild(stage);
      return { html, elements };
    });
  }
}

/** @param {any} library @param {Element} stage */
function describe(library, stage) {
  const elements = [...stage.querySelectorAll("*")];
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
  /** The stage is a candidate too. @param {Element} element */
  const about = (element) => facts[numbers.get(element) ?? -1] ?? { roles: [], labels: [] };
  /** A matcher is shown each candidate with its text. @param {"name" | "text"} fact */
  const noting = (fact) => {
    const matcher = (/** @type {string} */ text, /** @type {Element} */ element) => {
      about(element)[fact] = text;
      return true;
    };
    // The library takes it for a function only if it is one of the test's own realm.
    return Object.setPrototypeOf(matcher, Object.getPrototypeOf(library.queryAllByText));
  };

  const implicit = Object.keys(attempt(() => library.getRoles(stage, { hidden: true })) ?? {});
  const explicit = facts.flatMap(({ attributes }) => attributes.role?.split(" ") ?? []);
  for (const role of new Set([...implicit, ...explicit].filter((name) => name && name !== "generic"))) {
    for (const element of library.queryAllByRole(stage, role, { hidden: true, name: noting("name") })) {
      about(element).roles.push(role);
      about(element).hidden = library.isInaccessible?.(element) ?? false;
    }
  }
  library.queryAllByText(stage, noting("text"));
  const labels = facts.flatMap(({ tag, text, attributes }) =>
    tag === "label" ? text : (attributes["aria-label"] ?? []),
  );
  for (const label of new Set(labels.filter(Boolean))) {
    for (const element of library.queryAllByLabelText(stage, label)) about(element).labels.push(label);
  }
  return facts;
}

module.exports = { Scenes };
