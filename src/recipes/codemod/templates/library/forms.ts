import type { Export } from "./imports";
import type { Node } from "./node";
import { holeIn, type Holes, kindOf, match, type Pattern } from "./patterns";
import { refersTo } from "./references";
import { declarationOf } from "./scopes";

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

export interface Rule extends Rewrite {
  pattern: Pattern;
  template: Pattern;
}

/** The kind of an argument, or of the constant that it names. */
function knownKind(node: Node | undefined): string | undefined {
  const holder = node?.bare.is("Identifier") ? declarationOf(node.bare.name, node) : undefined;
  const declaration = holder?.role === "id" ? holder.parent : undefined;
  return kindOf(declaration?.get("init") ?? declaration ?? node);
}

export function matches(rule: Rule, pattern: Node, node: Node, holes: Holes = new Map()): boolean {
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
  holes.clear();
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
export function anchorOf(form: Node): Node {
  return form.get("callee") ?? form;
}

/** The part of the new form that still has the old anchor. */
export function keptPart({ pattern, template }: Rule): Node | undefined {
  const anchor = pattern.code.textOf(anchorOf(pattern.node));
  const isKept = (node: Node): boolean => node.is(pattern.node.type) && template.code.textOf(anchorOf(node)) === anchor;
  return template.node.descendants().find(isKept);
}

function fixedPartsIn({ node }: Pattern): number {
  return node.descendants().filter((part) => !holeIn(part)).length;
}

/** Decides between the old form, which gives its holes, the new form, and code that a person must look at. */
export function classify(rule: Rule, node: Node): Holes | "migrated" | "unclear" {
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
  const [oldCount, newCount] = [pattern.node, kept].map((form) =>
    form.all("arguments").some((item) => item.is("SpreadElement")) ? Infinity : form.all("arguments").length,
  );
  if (given.length > (newCount ?? 0) && oldCount !== Infinity) return ifOld;
  const looksOld = hasKindsOf(rule, node, pattern, template);
  if (looksOld !== hasKindsOf(rule, node, template, pattern)) return looksOld ? ifOld : "migrated";
  if (matches(rule, template.node, node)) {
    const gain = fixedPartsIn(template) - fixedPartsIn(pattern);
    return !isExact || gain > 0 ? "migrated" : gain < 0 ? holes : "unclear";
  }
  return isExact || node.all("arguments").length !== kept.all("arguments").length ? ifOld : "unclear";
}
