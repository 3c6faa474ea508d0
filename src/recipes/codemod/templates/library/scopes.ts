import type { Code } from "./code";
import { isFunction, isIdentifier, type Node } from "./node";

/** The identifiers that a pattern declares. */
function namesIn(pattern: Node | undefined): Node[] {
  if (!pattern || pattern.is("Identifier")) return pattern ? [pattern] : [];
  const roles = ["properties", "elements", "value", "left", "argument", "parameter"];
  return pattern.children.filter((child) => roles.includes(child.role)).flatMap(namesIn);
}

function declaredBy(statement: Node): Node[] {
  if (statement.is("ImportDeclaration")) return statement.all("specifiers").flatMap((item) => item.all("local"));
  if (statement.is("VariableDeclaration")) return statement.children.flatMap((item) => namesIn(item.get("id")));
  if (statement.type.startsWith("Export")) return statement.all("declaration").flatMap(declaredBy);
  return /(Declaration|TypeAlias|DeclareFunction)$/.test(statement.type) ? statement.all("id") : [];
}

/** The `var` statements of a function's nested blocks. */
function hoistedIn(node: Node): Node[] {
  if (node.fields["kind"] === "var") return [node];
  return node.children.filter((child) => !isFunction(child)).flatMap(hoistedIn);
}

const declaredByScope = new WeakMap<Node, Node[]>();

function declaredIn(scope: Node): Node[] {
  let names = declaredByScope.get(scope);
  if (!names) {
    const statements = scope.is("SwitchStatement") ? scope.all("cases").flatMap((item) => item.children) : [];
    if (/^(Program|\w*Block\w*|For\w*Statement)$/.test(scope.type)) statements.push(...scope.children);
    if (isFunction(scope) || scope.is("Program")) statements.push(...hoistedIn(scope));
    names = [...scope.all("params"), ...scope.all("param")].filter(() => isFunction(scope) || scope.is("CatchClause"));
    if (scope.is("FunctionExpression", "ClassExpression")) names.push(...scope.all("id"));
    names = [...names.flatMap(namesIn), ...statements.flatMap(declaredBy)];
    declaredByScope.set(scope, names);
  }
  return names;
}

/** The identifier that declares `name`, as seen from `place`. */
export function declarationOf(name: string | undefined, place: Node | undefined): Node | undefined {
  return place && (declaredIn(place).find((node) => node.name === name) ?? declarationOf(name, place.parent));
}

/** Whether an identifier names a variable or a type, and not a key, a label or an HTML tag. */
export function isVariable(node: Node): boolean {
  const { parent, role } = node;
  if (!node.is("Identifier") || !parent) return false;
  if (role === "key" || role === "property") return parent.fields["computed"] === true;
  if (role === "name") return /^JSX\w+Element$/.test(parent.type) && !/^[a-z]/.test(node.name ?? "");
  if (parent.is("ExportSpecifier")) return role === "local" && !parent.parent?.get("source");
  if (parent.is("TSEnumMember")) return role !== "id";
  return !["imported", "exported", "label", "meta", "qualifier", "parameters", "namespace"].includes(role);
}

/** The places that name a declared variable, apart from the declaration. */
export function usesOf(code: Code, declaration: Node): Node[] {
  const isUse = (node: Node): boolean => isVariable(node) && declarationOf(node.name, node) === declaration;
  return code.nodes.filter((node) => node.name === declaration.name && node !== declaration && isUse(node));
}

/** Whether a variable of this name would clash with any other in the file. */
export function isTaken(code: Code, name: string): boolean {
  return code.nodes.some((node) => node.name === name && isVariable(node));
}

/** Replaces a use of a variable. The key of a shorthand property and an exported name stay. */
export function replaceUse(code: Code, use: Node, text: string): void {
  const holder = use.role === "left" ? use.parent?.parent : use.parent;
  // An identifier's range includes its type.
  const range = use.is("Identifier") ? { start: use.start, end: use.start + (use.name ?? "").length } : use;
  if (text === use.name) return;
  if (holder?.fields["shorthand"] && holder.start === use.start) code.replace(range, `${use.name}: ${text}`);
  else if (use.parent?.is("ExportSpecifier") && use.parent.end === use.end) {
    if (isIdentifier(text)) code.replace(range, `${text} as ${use.name}`);
    else code.report(use, `\`${use.name}\` is exported, and \`${text}\` cannot be`);
  } else code.replace(range, text);
}

/** Renames the key of a property, a member or an attribute. The variable of a shorthand property stays. */
export function renameKey(code: Code, entry: Node, name: string): void {
  const key = entry.keyNode;
  if (!key || entry.key === name) return;
  const needsQuotes = key.is("Literal") || !(isIdentifier(name) || entry.is("JSXAttribute"));
  const text = needsQuotes ? code.quoted(name, key.is("Literal") ? key : undefined) : name;
  if (entry.fields["shorthand"]) code.replace(entry, `${text}: ${code.textOf(entry)}`);
  else code.replace(key, text);
}
