import { Code } from "./code";
import { isFunction, type Node } from "./node";

/** The nodes that a pattern's holes stand for. `$name` is one expression, and `...$name` the remaining arguments. */
export type Holes = Map<string, Node[]>;

export interface Pattern {
  code: Code;
  node: Node;
}

export function parsePattern(text: string, { api }: Code): Pattern {
  const code = new Code(`async () => [${text}];`, "", api);
  const array = code.nodes.filter((node) => node.is("ArrayExpression")).pop();
  return { code, node: array?.get("elements")?.bare ?? code.root };
}

export function holeIn(pattern: Node | undefined): string | undefined {
  const name = pattern?.is("SpreadElement") ? pattern.get("argument")?.name : pattern?.name;
  return !pattern?.is("Literal") && /^\$\w/.test(name ?? "") ? name : undefined;
}

/** What an expression is known to be: "function", "object", "array", "string", "number" or "boolean". */
export function kindOf(expression: Node | undefined): string | undefined {
  const node = expression?.bare;
  if (!node || isFunction(node)) return node && "function";
  if (node.is("Literal")) return node.fields["value"] === null ? undefined : typeof node.fields["value"];
  return { ObjectExpression: "object", ArrayExpression: "array", TemplateLiteral: "string" }[node.type];
}

/** Compares code with a pattern. `accepts` decides what a hole may stand for. */
export function match(
  pattern: Node,
  code: Node,
  holes: Holes,
  accepts: (hole: string, node: Node) => boolean,
): boolean {
  const hole = holeIn(pattern);
  if (hole) {
    holes.set(hole, [code]);
    return !code.is("SpreadElement") && accepts(hole, code);
  }
  const [wanted, node] = [pattern.bare, code.bare];
  const same = (a: Node, b: Node | undefined): boolean => b !== undefined && match(a, b, holes, accepts);
  if (wanted.type !== node.type || wanted.key !== node.key || wanted.name !== node.name) return false;
  if (wanted.is("Literal")) return wanted.fields["value"] === node.fields["value"];
  if (wanted.fields["operator"] !== node.fields["operator"]) return false;
  const partsOf = (parent: Node): Node[] =>
    parent.children.filter((child) => !child.role.startsWith("type") && (child !== parent.keyNode || !parent.key));
  const [expected, found] = [partsOf(wanted), partsOf(node)];
  const counterpart = (part: Node, index: number): Node | undefined =>
    wanted.is("ObjectExpression") ? found.find((other) => other.key === part.key) : found[index];
  const rest = expected.slice(-1).find((part) => part.is("SpreadElement") && holeIn(part));
  const fixed = expected.filter((part) => part !== rest);
  const others = found.filter((part) => !fixed.map(counterpart).includes(part));
  if (rest) holes.set(holeIn(rest) ?? "", others);
  return (rest !== undefined || others.length === 0) && fixed.every((part, i) => same(part, counterpart(part, i)));
}

/** Whether an expression needs parentheses to stand where `place` stands. */
export function needsParentheses(expression: Node, place: Node): boolean {
  const isTypeCast = (node: Node | undefined): boolean =>
    /^TS(As|Satisfies|TypeAssertion)/.test(String(node?.fields["type"]));
  const isOperation =
    isFunction(expression) ||
    isTypeCast(expression) ||
    /^(Binary|Logical|Conditional|Assignment|Yield)/.test(expression.type);
  const isBareNew = expression.is("NewExpression") && expression.end === expression.get("callee")?.end;
  const isNumber = typeof expression.fields["value"] === "number";
  if (expression.is("SequenceExpression")) return true;
  if (["object", "callee", "tag"].includes(place.role) || place.parent?.fields["type"] === "TSNonNullExpression")
    return (
      isOperation || isBareNew || isNumber || expression.is("AwaitExpression", "UnaryExpression", "ObjectExpression")
    );
  if (expression.is("ObjectExpression")) return place.role === "body" || !!place.parent?.is("ExpressionStatement");
  const isOperand =
    /^(Binary|Logical|Unary|Await)Expression$/.test(place.parent?.type ?? "") || isTypeCast(place.parent);
  return (isOperand || place.role === "test") && isOperation;
}

/** Each entry gets a line if one has several, or if one starts with the line break of the object that it comes from. */
function objectText(entries: string[], outerBreak: string | undefined): string {
  if (outerBreak && entries.some((text) => /.\r?\n/.test(text) && !text.startsWith("\n"))) {
    // A template string's lines are part of its value.
    const step = outerBreak.endsWith("\t") ? "\t" : "  ";
    const lines = entries.map((text) =>
      text.includes("`") ? text.trim() : text.trim().replace(/\n(?=[^\r\n])/g, `\n${step}`),
    );
    return `{${lines.map((line) => `${outerBreak}${step}${line},`).join("")}${outerBreak}}`;
  }
  const lineBreak = entries.map((text) => /^\r?\n[ \t]*/.exec(text)?.[0]).find(Boolean);
  if (!lineBreak) return `{ ${entries.join(", ")} }`;
  return `{${entries.map((text) => `${lineBreak}${text.trim()},`).join("")}${lineBreak.replace(/(\t| {2})$/, "")}}`;
}

/** A template's text with its holes filled in. A hole without a text is left out, with its key. */
export function fillHoles(
  template: Code,
  node: Node,
  textFor: (place: Node) => string | undefined,
  lineBreak?: string,
): string | undefined {
  if (holeIn(node) || node.is("Literal")) return textFor(node);
  const items = node.is("ObjectExpression") ? node.children : node.all("arguments");
  const texts = items.flatMap((item) => fillHoles(template, item, textFor, lineBreak) ?? []);
  if (node.is("ObjectExpression") && items.length > 0)
    return texts.length > 0 ? objectText(texts, lineBreak) : undefined;
  if (node.is("Property") && node.fields["shorthand"]) return node.key;
  let text = "";
  let at = node.start;
  for (const child of node.children.filter((part) => !items.includes(part)).sort((a, b) => a.start - b.start)) {
    const inner = fillHoles(template, child, textFor, lineBreak);
    if (inner === undefined || (node.is("Property") && child.role === "value" && inner === node.key)) return inner;
    text += template.text.slice(at, child.start) + inner;
    at = child.end;
  }
  return text + template.text.slice(at, items[0]?.start ?? node.end) + (items.length > 0 ? `${texts.join(", ")})` : "");
}
