import type { Code, Step } from "./code";
import { isIdentifier, type Node } from "./node";
import { type Reference, refersTo } from "./references";
import { declarationOf, renameKey, usesOf } from "./scopes";

/**
 * A change to a prop of a JSX element, or to a key of the object that a call gets as `argument`. `from` and `to` are
 * the keys that lead to it. Without `from` it is added, and without `to` it is removed.
 */
export interface EntryChange {
  of: Reference;
  argument?: number;
  from?: string[];
  to?: string[];
  /** The change is made only to this value. */
  value?: Value;
  newValue?: Value;
}

type Value = string | number | boolean | null;

function entriesOf(holder: Node): Node[] {
  return holder.all(holder.is("ObjectExpression") ? "properties" : "attributes");
}

/** The object that an expression is, or that a constant holds for this use alone. */
function objectIn(code: Code, expression: Node | undefined): Node | undefined {
  const node = expression?.bare;
  const declaration = node?.is("Identifier") ? declarationOf(node.name, node) : undefined;
  const isPrivate = declaration?.role === "id" && declaration.parent?.parent?.role !== "declaration";
  const value = isPrivate && usesOf(code, declaration).length === 1 ? declaration.parent?.get("init")?.bare : node;
  return value?.is("ObjectExpression") ? value : undefined;
}

/** The holder and the objects that are spread into it. */
function withSpreads(code: Code, holder: Node): Node[] {
  const spread = entriesOf(holder).flatMap((entry) => objectIn(code, entry.get("argument")) ?? []);
  return [holder, ...spread.flatMap((object) => withSpreads(code, object))];
}

function entryAt(code: Code, holder: Node | undefined, [key, ...rest]: string[]): Node | undefined {
  const entry = holder && entriesOf(holder).find((node) => node.key === key);
  return rest.length > 0 ? entryAt(code, objectIn(code, entry?.get("value")), rest) : entry;
}

/** The literals that an expression may give. */
function literalsIn(expression: Node | undefined): Node[] {
  const node = expression?.bare;
  if (node?.is("Literal")) return [node];
  const branches = node?.is("ConditionalExpression", "LogicalExpression") ? node.children : [];
  return branches.filter((branch) => branch.role !== "test").flatMap(literalsIn);
}

function valueText(code: Code, value: Value, like?: Node): string {
  return typeof value === "string" ? code.quoted(value, like) : String(value);
}

/** An entry for `holder`, with the objects that lead to its key. */
function entryText(code: Code, holder: Node, [key = "", ...rest]: string[], value: string): string {
  const keyText = (name: string): string => (isIdentifier(name) ? name : code.quoted(name));
  const inner = rest.reduceRight((text, name) => `{ ${keyText(name)}: ${text} }`, value);
  if (holder.is("ObjectExpression")) return `${keyText(key)}: ${inner}`;
  if (inner === "true") return key;
  return /^(['"])[^'"\\&]*\1$/.test(inner) ? `${key}="${inner.slice(1, -1)}"` : `${key}={${inner}}`;
}

function isSpread(entry: Node): boolean {
  return entry.type.includes("Spread");
}

/** A new entry goes before any spread, so that it is a default. */
function append(code: Code, holder: Node, text: string): void {
  const entries = entriesOf(holder);
  const [spread, last] = [entries.find(isSpread), entries[entries.length - 1]];
  const separator = holder.is("ObjectExpression") ? "," : "";
  const previous = spread ? entries[entries.indexOf(spread) - 1] : last;
  if (previous) code.addAfter(previous, text, separator);
  else if (spread) code.insert(spread.start, `${text}${separator} `);
  else if (holder.is("ObjectExpression")) code.replace(holder, `{ ${text} }`);
  else
    code.insert(
      (holder.get("typeParameters") ?? holder.get("typeArguments") ?? holder.get("name") ?? holder).end,
      ` ${text}`,
    );
}

/** Sets `path` in the innermost object on it that exists, in place of `old` if that is given. */
function put(code: Code, holder: Node, path: string[], value: string, old?: Node): boolean {
  const entry = entryAt(code, holder, path.slice(0, 1));
  const isKept = entry && entry !== old;
  const inner = isKept && path.length > 1 ? objectIn(code, entry.get("value")) : undefined;
  if (isKept) return inner !== undefined && put(code, inner, path.slice(1), value, old);
  const text = entryText(code, holder, path, value);
  if (old?.parent === holder) code.replace(old, text);
  else {
    if (old?.parent) code.removeItems(entriesOf(old.parent), [old]);
    append(code, holder, text);
  }
  return true;
}

/** Moves the entries of one object into another that has none of their keys. */
function merge(code: Code, entry: Node, other: Node | undefined): boolean {
  const [from, to] = [entry.get("value")?.bare, other?.get("value")?.bare];
  if (!entry.parent || !from?.is("ObjectExpression") || !to?.is("ObjectExpression")) return false;
  const keys = [...from.children, ...to.children].map((item) => item.key);
  if (keys.includes(undefined) || new Set(keys).size < keys.length) return false;
  if (from.children.length > 0) append(code, to, from.children.map((item) => code.textOf(item)).join(", "));
  code.removeItems(entriesOf(entry.parent), [entry]);
  return true;
}

/** An entry's value as an expression. A JSX string has entities, and no escapes. */
function expressionOf(code: Code, entry: Node): string {
  const value = entry.get("value");
  if (!value) return "true";
  const text = code.textOf(
    value.fields["type"] === "JSXExpressionContainer" ? (value.get("expression") ?? value) : value,
  );
  const isJsxString = entry.is("JSXAttribute") && value.is("Literal");
  return isJsxString && /[&\\\n]/.test(text) ? code.quoted((value.name ?? "").replace(/\n\s+/g, " ")) : text;
}

function changeValue(code: Code, entry: Node, held: Node, value: Value | undefined, newValue: Value): void {
  const isOld = (node: Node): boolean => (node.fields["value"] ?? null) === value;
  for (const node of literalsIn(held).filter(isOld)) {
    if (node === held && typeof newValue !== "string" && entry.parent)
      code.replace(entry, entryText(code, entry.parent, [entry.key ?? ""], String(newValue)));
    else code.replace(node, valueText(code, newValue, node));
  }
  const variable = held.is("Identifier") ? declarationOf(held.name, held) : undefined;
  if (literalsIn(variable?.parent?.get("init") ?? variable?.parent?.get("right")).some(isOld))
    code.report(entry, `\`${held.name}\` may be ${JSON.stringify(value)}`);
}

/** Moves an entry to the keys `to`, and says whether it could. */
function moveEntry(code: Code, holder: Node, entry: Node, from: string[], to: string[], text: string): boolean {
  const isAccessor =
    !entry.is("Property", "JSXAttribute") || entry.fields["method"] || /^[gs]et$/.test(String(entry.fields["kind"]));
  // A spread may bring an object of the same key, and one of the two would be lost.
  if (isAccessor || (to.length > 1 && entriesOf(holder).some(isSpread))) return false;
  if (merge(code, entry, entryAt(code, holder, to))) return true;
  // An object that the entry leaves empty goes with it.
  const outer = from.length > 1 && from[0] !== to[0] ? entryAt(code, holder, from.slice(0, -1)) : undefined;
  const isOnly = entry.parent === outer?.get("value")?.bare && entry.parent?.children.length === 1;
  return put(code, holder, to, text, isOnly ? outer : entry);
}

function changeEntry(code: Code, holder: Node, entry: Node, { from = [], to, value, newValue }: EntryChange): void {
  const held = entry.get("value")?.bare;
  if (to?.join() === from.join() && newValue !== undefined && held) {
    changeValue(code, entry, held, value, newValue);
    return;
  }
  if (
    value !== undefined &&
    (held ? !held.is("Literal") || (held.fields["value"] ?? null) !== value : value !== true)
  ) {
    if (held && !held.is("Literal"))
      code.report(entry, `\`${entry.key}\` must change if its value is ${JSON.stringify(value)}`);
    return;
  }
  // A value that goes into an object under its own key has moved already if it is an object.
  if (to && to.length > from.length && to[0] === from[0] && held?.is("ObjectExpression")) return;
  const isInPlace = to?.slice(0, -1).join() === from.slice(0, -1).join() && newValue === undefined;
  const text = newValue !== undefined ? valueText(code, newValue) : expressionOf(code, entry);
  if (!to) code.removeItems(entriesOf(entry.parent ?? holder), [entry]);
  else if (isInPlace && !entryAt(code, holder, to)) renameKey(code, entry, to[to.length - 1] ?? "");
  else if (!moveEntry(code, holder, entry, from, to, text))
    code.report(entry, `\`${entry.key}\` cannot become \`${to.join(".")}\` here`);
}

/** Whether a node is a use of the change's owner, and if so, the element or the object that has its entries. */
function useAt(code: Code, node: Node, { of, argument }: EntryChange): { holder: Node | undefined } | undefined {
  const [callee, list] = [node.get("callee"), node.all("arguments")];
  if (argument !== undefined) return refersTo(callee, of) ? { holder: objectIn(code, list[argument]) } : undefined;
  if (node.is("JSXOpeningElement")) return refersTo(node.get("name"), of) ? { holder: node } : undefined;
  const isElement = (callee?.key ?? callee?.name) === "createElement" && refersTo(list[0], of);
  return isElement ? { holder: objectIn(code, list[1]) } : undefined;
}

/** Makes one change at a time, since several may go into one new object. */
export function changeEntries(change: EntryChange): Step {
  const { from, to = [], newValue = true } = change;
  return (code) => {
    for (const node of code.nodes) {
      const use = useAt(code, node, change);
      const holders = use?.holder ? withSpreads(code, use.holder) : [];
      if (use && !from && !holders.some((holder) => entryAt(code, holder, to))) {
        if (use.holder) put(code, use.holder, to, valueText(code, newValue));
        else code.report(node, `\`${to.join(".")}\` cannot be added here`);
      }
      for (const holder of holders) {
        const entry = from && entryAt(code, holder, from);
        if (entry) changeEntry(code, holder, entry, change);
      }
    }
  };
}
