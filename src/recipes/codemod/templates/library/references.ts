import type { Node } from "./node";
import { isBelow, lastSegment, namesModule } from "./paths";
import { declarationOf, isVariable } from "./scopes";

/**
 * What a piece of code refers to, whatever it is called in a file. `name` is an export of `module`, "default" included.
 * It may go on to members and to the results of calls, as in "Client().query". Without a module it is a global, or an
 * import from anywhere. With a leading dot it is a member of any object.
 */
export interface Reference {
  module?: string;
  name: string;
}

/** How many variables are followed, since declarations may form a cycle. */
const MAX_DEPTH = 20;

interface Origin {
  /** The string that names the module, unless the first step is a global. */
  source?: Node;
  steps: string[];
}

/** The string in `require("x")` or `import("x")`. */
export function loadedBy(node: Node): Node | undefined {
  const callee = node.get("callee");
  const loads =
    callee?.is("Import") || (callee?.name === "require" && declarationOf("require", node)?.role !== "params");
  const source = loads
    ? node.get("arguments")
    : node.is("ImportExpression", "TSExternalModuleReference")
      ? node.children[0]
      : undefined;
  return source?.is("Literal") ? source : undefined;
}

function withStep(origin: Origin | undefined, step: string | undefined): Origin | undefined {
  return origin && step !== undefined ? { ...origin, steps: [...origin.steps, step] } : undefined;
}

function isReassigned(variable: Node): boolean {
  const statement = variable.parent?.parent;
  if (!variable.name || statement?.fields["kind"] === "const") return false;
  const isWrite = (node: Node): boolean =>
    node.name === variable.name && node.role === "left" && node.parent?.is("AssignmentExpression") === true;
  return statement?.parent?.descendants().some(isWrite) ?? false;
}

/** What `x: Client` says about x, if Client is imported. */
function instanceIn(annotated: Node | undefined, depth: number): Origin | undefined {
  const type = annotated?.get("typeAnnotation")?.get("typeAnnotation");
  const origin = originOf(type?.get("typeName") ?? type?.get("id"), depth + 1);
  return origin?.source && !annotated?.parent?.get("init") ? withStep(origin, "()") : undefined;
}

/** The origin of `this.name`, by the field's declaration or an assignment in its class. */
function originOfField(member: Node, depth: number): Origin | undefined {
  // Each field searches its whole class, so few are followed.
  const next = depth + MAX_DEPTH / 2;
  const nodes = member.closest((node) => node.is("ClassBody"))?.descendants() ?? [];
  const originIn = (node: Node): Origin | undefined => {
    if (node.role === "parameter" && node.name === member.key) return instanceIn(node, depth);
    if (node.key !== member.key) return undefined;
    if (node.role === "body") return instanceIn(node, depth) ?? originOf(node.get("value"), next);
    const isAssigned = node.role === "left" && node.get("object")?.is("ThisExpression");
    return isAssigned && node.parent?.is("AssignmentExpression") ? originOf(node.parent.get("right"), next) : undefined;
  };
  return nodes.map(originIn).find((origin) => origin?.source);
}

/** The origin of the value that a declared name or a pattern is given. */
function originOfTarget(target: Node, depth: number): Origin | undefined {
  const { parent, role } = target;
  const source = parent?.parent?.get("source");
  const instance = instanceIn(target, depth);
  if (instance) return instance;
  if (parent && source && role === "local") {
    const name = parent.is("ImportSpecifier") ? parent.get("imported")?.name : "default";
    return { source, steps: parent.is("ImportNamespaceSpecifier") ? [] : [name ?? ""] };
  }
  if (role === "id" && isReassigned(target)) return undefined;
  if (role === "id") return originOf(parent?.get("init") ?? parent?.get("moduleReference"), depth + 1);
  if (role === "left" && parent) return originOfTarget(parent, depth);
  if (role === "value") return originOf(parent, depth);
  const callee = role === "params" && parent?.role === "arguments" ? parent.parent?.get("callee") : undefined;
  const promise = callee?.key === "then" && parent?.get("params") === target ? callee.get("object") : undefined;
  return originOf(promise, depth + 1);
}

/** Follows an expression, or a property of a pattern, through variables to an import or a global. */
export function originOf(expression: Node | undefined, depth = 0): Origin | undefined {
  const node = expression?.bare;
  if (!node || depth > MAX_DEPTH) return undefined;
  const source = loadedBy(node);
  if (source) return { source, steps: [] };
  if (node.is("AwaitExpression")) return originOf(node.get("argument"), depth);
  if (node.get("object")?.is("ThisExpression"))
    return originOfField(node, depth) ?? withStep({ steps: ["this"] }, node.key);
  if (node.is("MemberExpression")) return withStep(originOf(node.get("object"), depth), node.key);
  if (node.is("CallExpression", "NewExpression")) return withStep(originOf(node.get("callee"), depth), "()");
  if (node.is("Property") && node.parent?.is("ObjectPattern"))
    return withStep(originOfTarget(node.parent, depth), node.key);
  if (!isVariable(node)) return undefined;
  const declaration = declarationOf(node.name, node);
  return declaration ? originOfTarget(declaration, depth) : { steps: [node.name ?? ""] };
}

/** A module's object and its default export stand for each other, as in CommonJS. */
function nameOf(steps: string[]): string {
  const name = steps.join(".").replace(/\.\(\)/g, "()");
  return name.replace(/^default\b\.?/, "");
}

/** Whether `deep` is the same export by way of an entry point below, as `get` of "lodash" is "lodash/get". */
function isDeepImport(deep: Required<Reference>, { module, name }: Required<Reference>): boolean {
  const asDefault = nameOf([lastSegment(deep.module), deep.name].filter(Boolean)).replace(".()", "()");
  return isBelow(deep.module, module) && name !== "" && (name === deep.name || name === asDefault);
}

export function refersTo(node: Node | undefined, reference: Reference): boolean {
  if (!node) return false;
  if (reference.name.startsWith(".")) return node.bare.key === reference.name.slice(1);
  if (node.role === "name" && node.is("Identifier") && !isVariable(node))
    return !reference.module && node.name === reference.name;
  const origin = originOf(node);
  if (!origin) return false;
  const found = { module: origin.source?.name ?? "", name: nameOf(origin.steps) };
  if (reference.module === undefined) return reference.name === (found.name || node.bare.name);
  const wanted = { module: reference.module, name: nameOf([reference.name]) };
  if (namesModule(origin.source, wanted.module)) return found.name === wanted.name;
  return isDeepImport(found, wanted) || isDeepImport(wanted, found);
}
