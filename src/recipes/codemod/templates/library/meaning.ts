import type { Code } from "./code";
import { keptPart, type Rule } from "./forms";
import { hasEffects, isFunction, type Node } from "./node";
import { holeIn, type Holes } from "./patterns";
import { isVariable } from "./scopes";

/** Whether the new form drops an argument that has effects, or swaps two that may affect each other. */
function changesEffects({ template }: Rule, holes: Holes): boolean {
  const parts = [...holes].flatMap(([hole, held]) => {
    const place = template.node.descendants().find((part) => holeIn(part) === hole);
    return held.filter((node) => node.role !== "callee").map((node) => ({ node, at: place?.start }));
  });
  const namesOf = (node: Node): unknown[] =>
    isFunction(node)
      ? []
      : node
          .descendants()
          .filter(isVariable)
          .map((item) => item.name);
  const affects = (a: Node, b: Node): boolean =>
    hasEffects(a) && (hasEffects(b) || namesOf(b).some((name) => namesOf(a).includes(name)));
  return parts.some(({ node, at }) => {
    const swapped = parts.filter(
      (other) => other.node !== node && other.node.start < node.start !== (other.at ?? 0) < (at ?? 0),
    );
    return at === undefined
      ? hasEffects(node)
      : swapped.some((other) => other.at !== undefined && affects(node, other.node));
  });
}

/** Whether `await` may stand here, and the code does not want the promise itself. */
function mayAwait(code: Code, node: Node): boolean {
  const around = node.parent?.closest(isFunction);
  const isModule = code.root.children.some((statement) => /^(Import|Export)/.test(statement.type));
  const { parent } = node.wrapped;
  const isCombined = parent?.is("ArrayExpression") && parent.parent?.get("callee")?.get("object")?.name === "Promise";
  return (
    (around ? around.fields["async"] === true : isModule) &&
    !isCombined &&
    !/^(then|catch|finally)$/.test(parent?.key ?? "")
  );
}

/** Whether the new form can stand for `node` and mean what the example means. */
export function keepsMeaning(code: Code, rule: Rule, node: Node, holes: Holes): boolean {
  const isAwaited = rule.template.node.descendants().some((part) => part.is("AwaitExpression"));
  const isWritten = node.wrapped.role === "left" && node.wrapped.parent?.is("AssignmentExpression");
  if ((isAwaited && !mayAwait(code, node)) || isWritten || changesEffects(rule, holes)) return false;
  if (keptPart(rule) === rule.template.node) return true;
  const held = [...holes.values()].flat();
  const lost = node.descendants().filter((part) => !part.closest((above) => held.includes(above)));
  return !lost.some((part) => part.fields["optional"] === true || part.role.startsWith("type"));
}

/** Whether a function is handed on, so that its calls cannot be found. */
export function isHandedOn(node: Node): boolean {
  const { role, parent } = node.wrapped;
  if (role === "object") return /^(call|apply|bind)$/.test(parent?.key ?? "");
  if (role === "init") return parent?.parent?.fields["kind"] !== "const" || parent.parent.role === "declaration";
  const isInspected = parent?.fields["operator"] === "typeof" || parent?.type.startsWith("TS") === true;
  return (
    role !== "callee" &&
    !isInspected &&
    !/^(expect|mocked)$/.test(parent?.get("callee")?.name ?? parent?.get("callee")?.key ?? "")
  );
}
