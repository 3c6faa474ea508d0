import type { Code, Step } from "./code";
import { type Export, Importer } from "./imports";
import { isFunction, type Node } from "./node";
import { filled, holeIn, type Holes, kindOf, match, needsParentheses, parsePattern, type Pattern } from "./patterns";
import { isBelow, originOf, refersTo } from "./references";
import { declarationOf, isVariable, replaceUse } from "./scopes";

/** An expression that takes another form. Both forms are code with holes, such as `$retry($task, $count)`. */
export interface Rewrite {
  from: string;
  to: string;
  /** What some holes refer to. A name that only `to` has is imported. */
  names: Record<string, Export>;
  /** What some holes held in the example, which tells the old form from the new. */
  kinds?: Record<string, string>;
  /** The function is renamed too, so every call of the old name has the old form. */
  isRenamed?: boolean;
}

interface Rule extends Rewrite {
  pattern: Pattern;
  template: Pattern;
}

/** The kind of an argument, or of the constant that it names. */
function knownKind(node: Node | undefined): string | undefined {
  const holder = node?.bare.is("Identifier") ? declarationOf(node.bare.name, node) : undefined;
  const declaration = holder?.role === "id" ? holder.parent : undefined;
  return kindOf(declaration?.get("init") ?? declaration ?? node);
}

function matches(rule: Rule, pattern: Node, node: Node, holes: Holes = new Map()): boolean {
  return match(pattern, node, holes, (hole, held) => {
    const [name, kind, found] = [rule.names[hole], rule.kinds?.[hole], knownKind(held)];
    const differs = kind && found && kind !== found && [kind, found].some((item) => /object|function/.test(item));
    return name ? refersTo(held, name) : !differs;
  });
}

/** Whether the kind of some argument is that of its place in `form`, and not that of its place in `other`. */
function hasKindsOf(rule: Rule, call: Node, form: Pattern, other: Pattern): boolean {
  const kindAt = ({ node }: Pattern, index: number): string | undefined => {
    const argument = node.all("arguments")[index];
    return rule.kinds?.[holeIn(argument) ?? ""] ?? kindOf(argument);
  };
  return call.all("arguments").some((argument, i) => {
    const kind = knownKind(argument);
    return kind !== undefined && kind === kindAt(form, i) && kind !== kindAt(other, i);
  });
}

/** A call may leave out the last arguments, where they only become keys of an object. */
function matchWithFewerArguments(rule: Rule, call: Node, holes: Holes): boolean {
  const [expected, found] = [rule.pattern.node.all("arguments"), call.all("arguments")];
  const isOptional = (argument: Node): boolean =>
    rule.template.code.nodes.some((node) => holeIn(node) && holeIn(node) === holeIn(argument) && isEntry(node));
  const [callee, called] = [rule.pattern.node.get("callee"), call.get("callee")];
  if (!callee || !called || found.length >= expected.length || !matches(rule, callee, called, holes)) return false;
  return expected.every((part, i) => {
    const argument = found[i];
    return argument ? matches(rule, part, argument, holes) : isOptional(part);
  });
}

function isEntry(place: Node): boolean {
  return place.role === "value" || place.role === "properties";
}

/** The part of a form that says whose it is: the function of a call, or else the whole form. */
function anchorOf(form: Node): Node {
  return form.get("callee") ?? form;
}

/** The part of the new form that still has the old anchor. */
function keptPart({ pattern, template }: Rule): Node | undefined {
  const anchor = pattern.code.textOf(anchorOf(pattern.node));
  const isKept = (node: Node): boolean => node.is(pattern.node.type) && template.code.textOf(anchorOf(node)) === anchor;
  return template.node.descendants().find(isKept);
}

function fixedPartsIn({ node }: Pattern): number {
  return node.descendants().filter((part) => !holeIn(part)).length;
}

/** Decides between the old form, which gives its holes, the new form, and code that a person must look at. */
function classify(rule: Rule, node: Node): Holes | "migrated" | "unclear" {
  const { pattern, template } = rule;
  const holes: Holes = new Map();
  const isExact = matches(rule, pattern.node, node, holes);
  const ifOld = isExact || matchWithFewerArguments(rule, node, holes) ? holes : "unclear";
  const kept = rule.isRenamed ? undefined : keptPart(rule);
  if (!kept) return ifOld;
  if (kept !== template.node) {
    let whole: Node | undefined = node;
    for (let part = kept; part !== template.node && part.parent; part = part.parent) whole = whole?.wrapped.parent;
    return whole && matches(rule, template.node, whole) ? "migrated" : ifOld;
  }
  const isUnmoved = (_: Node, i: number): boolean =>
    holeIn(pattern.node.all("arguments")[i]) === (holeIn(kept.all("arguments")[i]) ?? "");
  const given = node.all("arguments");
  const endsEarly =
    given.length < pattern.node.all("arguments").length && !given.some((item) => item.is("SpreadElement"));
  if (!isExact && endsEarly && given.every(isUnmoved)) return "migrated";
  const looksOld = hasKindsOf(rule, node, pattern, template);
  if (looksOld !== hasKindsOf(rule, node, template, pattern)) return looksOld ? ifOld : "migrated";
  if (matches(rule, template.node, node)) {
    const gain = fixedPartsIn(template) - fixedPartsIn(pattern);
    return !isExact || gain > 0 ? "migrated" : gain < 0 ? holes : "unclear";
  }
  return isExact || node.all("arguments").length !== kept.all("arguments").length ? ifOld : "unclear";
}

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
  const texts = textsOf(code, node, holes, (hole, held) => {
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
    const list = template.node.all("arguments").flatMap((item) => filled(template.code, item, textFor) ?? []);
    const start = code.text.indexOf("(", (node.get("typeParameters") ?? node.get("typeArguments") ?? callee).end);
    const isSame =
      list.join() ===
      node
        .all("arguments")
        .map((item) => code.textOf(item))
        .join();
    if (!isSame) code.replace({ start, end: node.end }, `(${list.join(", ")})`);
    return;
  }
  const text = filled(template.code, template.node, textFor) ?? "";
  const whole = node.parent?.fields["type"] === "ChainExpression" ? node.parent : node;
  replaceUse(code, node, needsParentheses(template.node, whole) ? `(${text})` : text);
}

/** Whether the new form can stand for `node` and mean what the example means. */
function fits(rule: Rule, node: Node, holes: Holes): boolean {
  const isAwaited = rule.template.node.descendants().some((part) => part.is("AwaitExpression"));
  if (isAwaited && node.parent?.closest(isFunction)?.fields["async"] === false) return false;
  if (keptPart(rule) === rule.template.node) return true;
  const held = [...holes.values()].flat();
  const lost = node.descendants().filter((part) => !part.closest((above) => held.includes(above)));
  return !lost.some((part) => part.fields["optional"] === true || part.role.startsWith("type"));
}

/** Whether a function is handed on, so that its calls cannot be found. */
function escapes(node: Node): boolean {
  const { role, parent } = node.wrapped;
  const isExported = parent?.parent?.role === "declaration" || parent?.is("ExportSpecifier") === true;
  const isValue = /^(arguments|elements|right|consequent|alternate|declaration)$/.test(role) || role === "value";
  return (isExported || isValue) && !parent?.parent?.is("ObjectPattern") && role !== "id";
}

export function rewriteExpressions(rewrite: Rewrite): Step {
  return (code) => {
    const rule = { ...rewrite, pattern: parsePattern(rewrite.from, code), template: parsePattern(rewrite.to, code) };
    const form = rule.pattern.node;
    const isCall = anchorOf(form) !== form;
    const importer = new Importer(code);
    for (const node of code.nodes) {
      const isUse = node.is("MemberExpression") || (isVariable(node) && declarationOf(node.name, node) !== node);
      if (isCall && isUse && escapes(node) && rule.names[holeIn(anchorOf(form)) ?? ""]?.module) {
        if (matches(rule, anchorOf(form), node)) code.report(node, `\`${code.textOf(node)}\` is called elsewhere`);
      }
      if (!(isCall ? node.is(form.type) : isUse) || !matches(rule, anchorOf(form), anchorOf(node))) continue;
      const holes = classify(rule, node);
      if (holes === "migrated") continue;
      if (holes !== "unclear" && fits(rule, node, holes)) apply(code, rule, node, holes, importer);
      else code.report(node, `it is not clear how this becomes \`${rule.to.replace(/\$/g, "")}\``);
    }
    importer.finish();
  };
}
