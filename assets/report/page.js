// What every page has. Text only ever enters the document as text nodes.

export const data = JSON.parse(document.getElementById("data")?.textContent ?? "{}");
export const main = /** @type {HTMLElement} */ (document.querySelector("main"));

/**
 * @param {string} name a tag, then any classes, as in "span.dim"
 * @param {...(Node | string | false | null | undefined)} children
 */
export function make(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const child of children) if (child) element.append(child);
  return element;
}

/** @param {number} number @param {string} noun */
export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** @param {number | null} usd */
export const money = (usd) => (usd === null ? "unknown" : `$${usd.toFixed(usd > 0 && usd < 1 ? 4 : 2)}`);
