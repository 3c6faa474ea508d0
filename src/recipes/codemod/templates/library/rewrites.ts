import type { Code, Step } from "./code";
import { anchorOf, classify, keptPart, matches, type Rewrite, type Rule } from "./forms";
import { Importer } from "./imports";
import { isHandedOn, keepsMeaning } from "./meaning";
import type { Node } from "./node";
import { isBelow } from "./paths";
import { fillHoles, holeIn, type Holes, needsParentheses, parsePattern } from "./patterns";
import { originOf } from "./references";
import { declarationOf, isVariable, replaceUse } from "./scopes";

/** Each hole's text, with the comments that stand before it. The last also gets those that follow. */
function textsOf(code: Code, node: Node, holes: Holes, textOf: (hole: string, held: Node[]) => string) {
  const commentsIn = (start: number, end: number): string => {
    const found = code.text.slice(start, end).match(/(['"]).*?\1|\/\/.*|\/\*[^]*?\*\//g) ?? [];
    const lineBreak = `\n${code.indentationAt(end)}`;
    return found.map((text) => (/^['"]/.test(text) ? "" : text + (text.startsWith("//") ? lineBreak : " "))).join("");
  };
  const ordered = [...holes]
    .filter(([, held]) => held[0])
    .sort(([, a], [, b]) => (a[0]?.start ?? 0) - (b[0]?.start ?? 0));
  let at = node.start;
  return new Map(
    ordered.map(([hole, held], index): [string, string] => {
      const before = commentsIn(at, held[0]?.start ?? at);
      at = held[held.length - 1]?.end ?? at;
      const after = index === ordered.length - 1 ? commentsIn(at, node.end) : "";
      return [hole, before + textOf(hole, held) + (after && ` ${after}`)];
    }),
  );
}

/** What stands for `...$hole` in an object: the entries that the hole holds, or else a spread. */
function entriesText(code: Code, held: Node[], whole: string): string {
  const [first] = held;
  const entries = first?.parent?.is("ObjectExpression")
    ? held
    : first?.is("ObjectExpression")
      ? first.children
      : undefined;
  const comments = entries?.[0]?.parent && /\/[/*]/.test(code.textOf(entries[0].parent));
  if (!entries || (comments && entries !== held)) return `...${whole}`;
  const lineBreak = /\r?\n[ \t]*$/.exec(code.text.slice(0, entries[0]?.start ?? 0).slice(-200))?.[0] ?? "";
  return lineBreak + entries.map((entry) => code.textOf(entry)).join(`,${lineBreak || " "}`);
}

function apply(code: Code, rule: Rule, node: Node, holes: Holes, importer: Importer): void {
  const { template } = rule;
  const placeOf = (hole: string): Node | undefined =>
    template.node
      .descendants()
      .reverse()
      .find((part) => holeIn(part) === hole);
  const used = new Map([...holes].filter(([hole]) => placeOf(hole)));
  const texts = textsOf(code, node, used, (hole, held) => {
    const [first, place] = [held[0] ?? node, placeOf(hole)];
    const text = code.textOf({ start: first.start, end: held[held.length - 1]?.end ?? first.end });
    if (place?.role === "properties") return entriesText(code, held, text);
    return place && needsParentheses(first, place) ? `(${text})` : text;
  });
  const textFor = (place: Node): string | undefined => {
    const hole = holeIn(place);
    if (!hole) return place.name === undefined ? template.code.textOf(place) : code.quoted(place.name);
    const name = rule.names[hole];
    if (!name || holes.has(hole)) return texts.get(hole) || undefined;
    // What the example takes from the old name's module comes from the entry point that this file uses.
    const isSibling = name.module && name.module === rule.names[holeIn(anchorOf(rule.pattern.node)) ?? ""]?.module;
    const written = isSibling ? originOf(node)?.source?.name : undefined;
    const isUsable = written && !isBelow(written, name.module ?? "");
    return importer.nameFor(isUsable ? { ...name, module: written } : name, node);
  };
  const callee = node.get("callee");
  if (callee && keptPart(rule) === template.node) {
    // The text up to the arguments stays, with its `?.` and its type arguments.
    const start = code.text.indexOf("(", (node.get("typeParameters") ?? node.get("typeArguments") ?? callee).end);
    const [, opening = "", closing = ""] =
      /^\((\r?\n[ \t]*)[^]*?(,?\r?\n[ \t]*)\)$/.exec(code.text.slice(start, node.end)) ?? [];
    const lineBreak = opening || `\n${code.indentationAt(start)}`;
    const list = template.node
      .all("arguments")
      .flatMap((item) => fillHoles(template.code, item, textFor, lineBreak) ?? []);
    const old = node.all("arguments").map((item) => code.textOf(item));
    if (list.join() !== old.join())
      code.replace({ start, end: node.end }, `(${opening}${list.join(`,${opening || " "}`)}${closing})`);
    return;
  }
  const text = fillHoles(template.code, template.node, textFor) ?? "";
  const whole = node.parent?.fields["type"] === "ChainExpression" ? node.parent : node;
  const wrapped = needsParentheses(template.node, whole) ? `(${text})` : text;
  // In code without semicolons, a line that starts with a bracket would continue the line before.
  const statement = node.closest((above) => above.is("ExpressionStatement"));
  const previous = statement?.parent?.children[statement.parent.children.indexOf(statement) - 1];
  const mayJoin =
    statement?.start === node.start && previous?.role === statement.role && code.text.charAt(previous.end - 1) !== ";";
  replaceUse(code, node, mayJoin && /^[([`]/.test(wrapped) ? `;${wrapped}` : wrapped);
}

export function rewriteExpressions(rewrite: Rewrite): Step {
  return (code) => {
    const rule = { ...rewrite, pattern: parsePattern(rewrite.from, code), template: parsePattern(rewrite.to, code) };
    const form = rule.pattern.node;
    const isCall = anchorOf(form) !== form;
    const importer = new Importer(code);
    for (const node of code.nodes) {
      const isUse = node.is("MemberExpression") || (isVariable(node) && declarationOf(node.name, node) !== node);
      if (isCall && isUse && isHandedOn(node) && rule.names[holeIn(anchorOf(form)) ?? ""]?.module) {
        if (matches(rule, anchorOf(form), node)) code.report(node, `\`${code.textOf(node)}\` is called elsewhere`);
      }
      if (!(isCall ? node.is(form.type) : isUse) || !matches(rule, anchorOf(form), anchorOf(node))) continue;
      const holes = classify(rule, node);
      if (holes === "migrated") continue;
      const shown = `\`${rule.from.replace(/\$/g, "")}\``;
      if (holes === "unclear") code.report(node, `this is not clearly of the form ${shown}, nor of the new form`);
      else if (keepsMeaning(code, rule, node, holes)) apply(code, rule, node, holes, importer);
      else code.report(node, `the new form of ${shown} would mean something else here`);
    }
    importer.finish();
  };
}
