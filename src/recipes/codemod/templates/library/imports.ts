import type { Code } from "./code";
import type { Node } from "./node";
import { namesModule } from "./paths";
import { originOf, type Reference } from "./references";
import { declarationOf, isTaken, isVariable } from "./scopes";

/** An export, and how a file usually imports it. */
export interface Export extends Reference {
  /** Its name in a file, where that is another. */
  local?: string;
  /** The name of the namespace through which it is used. */
  namespace?: string;
  /** Where a new import goes: before all others, or before the old import. Otherwise it goes after that. */
  place?: "top" | "before";
}

/** A name in an import or a re-export. */
export interface Specifier {
  name: string;
  local: string;
  /** "type " for `import { type X }`. */
  prefix: string;
}

export function importsOf(code: Code): Node[] {
  return code.root.children.filter((node) => node.is("ImportDeclaration"));
}

export function specifierOf(code: Code, node: Node): Specifier {
  const isExport = node.type.startsWith("Export");
  const name = node.type.includes("Namespace") ? "*" : (node.get(isExport ? "local" : "imported")?.name ?? "default");
  const isTyped = /^type/.test(String(node.fields[isExport ? "exportKind" : "importKind"]));
  return {
    name,
    local: node.get(isExport ? "exported" : "local")?.name ?? name,
    prefix: isTyped ? (/^\w+\s+/.exec(code.textOf(node))?.[0] ?? "") : "",
  };
}

export function specifierText({ name, local, prefix }: Specifier): string {
  return prefix + (name === local ? name : `${name} as ${local}`);
}

/** "import", "import type", "export" or "export type". */
export function keywordsOf(statement: Node): string {
  const kind = statement.fields["importKind"] ?? statement.fields["exportKind"] ?? "value";
  return (statement.is("ImportDeclaration") ? "import" : "export") + (kind === "value" ? "" : ` ${String(kind)}`);
}

export function semicolonOf(code: Code, statement: Node | undefined): string {
  const model = statement ?? code.nodes.find((node) => node.is("ExpressionStatement", "VariableDeclaration"));
  return !model || code.text.charAt(model.end - 1) === ";" ? ";" : "";
}

/** The statements that import or re-export `specifiers`, in the style of the statement `like`. */
export function statementsFor(code: Code, keywords: string, specifiers: Specifier[], module: string, like?: Node) {
  const space = like && /^[^"']*\{[\w$]/.test(code.textOf(like)) ? "" : " ";
  const isBare = (item: Specifier): boolean =>
    item.name === "*" || (item.name === "default" && keywords.startsWith("import") && !item.prefix);
  const named = specifiers.filter((item) => !isBare(item)).map(specifierText);
  const clauses = specifiers.filter(isBare).map((item) => (item.name === "*" ? `* as ${item.local}` : item.local));
  const braces = named.length > 0 ? [`{${space}${named.join(", ")}${space}}`] : [];
  const isJoined = keywords === "import" && clauses.length === 1 && !clauses[0]?.startsWith("*");
  const ending = `from ${code.quoted(module, like?.get("source"))}${semicolonOf(code, like)}`;
  const all = [...clauses, ...braces];
  return (isJoined ? [all.join(", ")] : all).map((clause) => `${keywords} ${clause} ${ending}`);
}

/** Adds named specifiers to an import of `module` that is there already. Says whether there was one. */
export function addToImport(code: Code, statements: Node[], keywords: string, added: Specifier[], module: string) {
  const isTarget = (node: Node): boolean => node.get("source")?.name === module && keywordsOf(node) === keywords;
  const [last] = statements.find(isTarget)?.all("specifiers").slice(-1) ?? [];
  if (!last?.is("ImportSpecifier", "ExportSpecifier") || added.some((item) => /^(default|\*)$/.test(item.name)))
    return false;
  for (const item of added) code.addAfter(last, specifierText(item));
  return true;
}

interface Added extends Specifier {
  module: string;
  keywords: string;
  place: Export["place"];
  /** The statement that imports what it replaces. */
  old: Node | undefined;
}

/** Gives names for exports, and then imports those that the file lacks. */
export class Importer {
  private readonly code: Code;
  private readonly added: Added[] = [];

  constructor(code: Code) {
    this.code = code;
  }

  /** The code that refers to an export or a global, in place of `replaced`. */
  nameFor({ module, name: path, local: usual, namespace, place }: Export, replaced: Node): string {
    if (module === undefined) return path;
    const [first = "", ...members] = path.split(".");
    const holder = replaced.closest((node) => !node.is("Identifier", "MemberExpression"));
    const isType = /^TS(TypeReference|TypeQuery|ExpressionWithTypeArguments)$/.test(holder?.type ?? "");
    const present = this.presentName(module, first, replaced, isType, namespace);
    if (present) return [present, ...members].join(".");
    const name = namespace ? "*" : first;
    let item = this.added.find((other) => other.module === module && other.name === name);
    if (!item) {
      const wanted = namespace ?? usual ?? name;
      let local = wanted;
      for (let n = 2; isTaken(this.code, local) || this.added.some((other) => other.local === local); n += 1)
        local = `${wanted}${n}`;
      const old = originOf(replaced)?.source?.closest((node) => node.parent === this.code.root);
      const isLoader = old?.is("ImportDeclaration") || (old && isRequire(old));
      item = { name, local, prefix: "", module, keywords: "import type", place, old: isLoader ? old : undefined };
      this.added.push(item);
    }
    if (!isType) item.keywords = "import";
    return [item.local, ...(namespace ? [first] : []), ...members].join(".");
  }

  finish(): void {
    const { code } = this;
    const imports = importsOf(code);
    const loaders = imports.length > 0 ? imports : code.root.children.filter(isRequire);
    const isCommonJs =
      !code.root.children.some((node) => /^(Import|Export)/.test(node.type)) && code.nodes.some(isRequireCall);
    const pending = [...this.added];
    for (let [first] = pending; first; [first] = pending) {
      const { module, keywords, place } = first;
      const group = pending.filter((item) => item.module === module && item.keywords === keywords);
      for (const item of group) pending.splice(pending.indexOf(item), 1);
      if (addToImport(code, imports, keywords, group, module)) continue;
      const old = place === "top" ? loaders[0] : (first.old ?? loaders[loaders.length - 1]);
      const required = `require(${code.quoted(module)})${semicolonOf(code, old)}`;
      const lines = isCommonJs
        ? group.map((item) => `const ${bindingText(item)} = ${required}`)
        : statementsFor(code, keywords, group, module, old?.get("source") && old);
      for (const line of lines) {
        if (old && !place) code.addLineAfter(old, line);
        else code.insert(old?.start ?? startOfCode(code), `${line}\n`);
      }
    }
  }

  private presentName(
    module: string,
    name: string,
    place: Node,
    isType: boolean,
    namespace?: string,
  ): string | undefined {
    const declared = this.code.nodes.filter((node) => isVariable(node) && declarationOf(node.name, place) === node);
    const names = declared.flatMap((node) => {
      const origin = originOf(node);
      const isTypeOnly = [node.parent, node.parent?.parent].some((above) => above?.fields["importKind"] === "type");
      if (!origin || !namesModule(origin.source, module) || (isTypeOnly && !isType)) return [];
      if (origin.steps.join(".") === name) return [node.name ?? ""];
      const isObject = origin.steps.length === 0 || (namespace && origin.steps.join() === "default");
      return !isObject ? [] : [name === "default" ? (node.name ?? "") : `${node.name}.${name}`];
    });
    return names.find((text) => !text.includes(".")) ?? names[0];
  }
}

function isRequireCall(node: Node): boolean {
  return node.get("callee")?.name === "require";
}

function isRequire(statement: Node): boolean {
  const init = statement.get("declarations")?.get("init");
  return !!init && (isRequireCall(init) || isRequireCall(init.get("object") ?? init));
}

export function bindingText({ name, local }: { name: string; local: string }): string {
  return /^(default|\*)$/.test(name) ? local : `{ ${name === local ? name : `${name}: ${local}`} }`;
}

/** Where a first import goes: after directives and the file's header, and before the comment on the first statement. */
function startOfCode(code: Code): number {
  const first = code.root.all("body").find((node) => !node.fields["directive"]);
  const before = code.text.slice(0, first?.start);
  const [directive] = code.root.children.filter((node) => node.is("Directive") || node.fields["directive"]).slice(-1);
  const comment = /(?:^|\n)((?:[ \t]*\/\/.*\r?\n)+|\/\*(?:(?!\*\/)[^])*\*\/\s?\n)$/.exec(before)?.[1] ?? "";
  const start = before.length - comment.length;
  return start > (directive?.end ?? 0) ? start : before.length;
}

/** Removes specifiers from an import or a re-export, and the statement if it has no others. */
export function removeSpecifiers(code: Code, statement: Node, removed: Node[]): void {
  const all = statement.all("specifiers");
  const [first, ...others] = all;
  const kept = all.filter((node) => !removed.includes(node));
  if (kept.length === 0) code.remove(statement);
  else if (first && kept.length === 1 && kept[0] === first && first.is("ImportDefaultSpecifier")) {
    const end = Math.max(...others.map((node) => node.end));
    code.replace(
      { start: first.end, end: others[0]?.is("ImportSpecifier") ? code.text.indexOf("}", end) + 1 : end },
      "",
    );
  } else code.removeItems(all, removed);
}
