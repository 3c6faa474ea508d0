import type { Code, Step } from "./code";
import { type Move, movesFrom, type MoveInFile } from "./entry_points";
import {
  Importer,
  keywordsOf,
  bindingText,
  removeSpecifiers,
  semicolonOf,
  type Specifier,
  specifierOf,
  specifierText,
  statementsFor,
} from "./imports";
import { isModuleName } from "./modules";
import type { Node } from "./node";
import { canonical, lastSegment } from "./paths";
import { loadedBy, originOf } from "./references";
import { declarationOf, isTaken, isVariable, renameKey, replaceUse, usesOf } from "./scopes";

/** The new names of variables, each with the import that declares it, if another may share that. */
type NewNames = Map<string, string>;

/** Gives a variable its new usual name, if it had the old usual name and nothing clashes. Returns its name. */
function renameLocal(code: Code, local: Node | undefined, { from, to }: Move, newNames: NewNames): string {
  const name = local?.name ?? "";
  const wanted = to.local ?? to.name;
  if (!local || name !== (from.local ?? from.name) || isTaken(code, wanted) || newNames.has(wanted)) return name;
  newNames.set(wanted, "");
  for (const use of usesOf(code, local)) replaceUse(code, use, wanted);
  return wanted;
}

/** The name under which the file has an export already, if every use of `local` can take that name. */
function importedAlready(code: Code, statement: Node, local: Node, move: MoveInFile): string | undefined {
  const same = code.root.children
    .filter((node) => node.get("source")?.name === move.module && keywordsOf(node) === keywordsOf(statement))
    .flatMap((node) => node.all("specifiers"))
    .find((node) => specifierOf(code, node).name === move.to.name && !specifierOf(code, node).prefix);
  const other = same?.get("local");
  const isVisible = (use: Node): boolean => declarationOf(other?.name, use) === other;
  return other && other !== local && usesOf(code, local).every(isVisible) ? other.name : undefined;
}

function movedSpecifier(code: Code, node: Node, move: MoveInFile, newNames: NewNames): Specifier | undefined {
  const old = specifierOf(code, node);
  const [statement, local] = [node.parent, node.get("local")];
  if (!statement?.is("ImportDeclaration") || !local) {
    const isRenamed = move.renamesReexports && old.local === (move.from.local ?? move.from.name);
    return { ...old, name: move.to.name, local: isRenamed ? (move.to.local ?? move.to.name) : old.local };
  }
  // Two exports may become one.
  const wanted = move.to.local ?? move.to.name;
  const key = [keywordsOf(statement), old.prefix, move.module, move.to.name].join();
  const present = newNames.get(wanted) === key ? wanted : importedAlready(code, statement, local, move);
  if (!present) {
    const name = renameLocal(code, local, move, newNames);
    if (name !== local.name) newNames.set(name, key);
    return { ...old, name: move.to.name, local: name };
  }
  for (const use of usesOf(code, local)) replaceUse(code, use, present);
  return undefined;
}

function moveSpecifiers(code: Code, statement: Node, moves: MoveInFile[], newNames: NewNames): void {
  const source = statement.get("source");
  const all = statement.all("specifiers");
  const moved = all.flatMap((node) => {
    const move = moves.find(({ from }) => from.name === specifierOf(code, node).name);
    return move ? [{ node, move, specifier: movedSpecifier(code, node, move, newNames) }] : [];
  });
  const [first] = moved;
  if (!source || !first) return;

  const keywords = keywordsOf(statement);
  const keepsForm = ({ node, specifier }: typeof first): boolean =>
    node.is("ExportSpecifier") || node.is("ImportSpecifier") === !/^(default|\*)$/.test(specifier?.name ?? "");
  const movesWhole = moved.length === all.length && moved.every((item) => item.move.module === first.move.module);
  const module = movesWhole && moved.every(keepsForm) ? first.move.module : source.name;
  if (module !== source.name) code.replace(source, code.quoted(module ?? "", source));

  const leaving = moved.filter((item) => !item.specifier || item.move.module !== module || !keepsForm(item));
  const [bare, named] = all;
  if (leaving.length === 1 && leaving[0]?.node === bare && bare && named?.is("ImportSpecifier")) {
    // A default import that gets a name joins the others in their braces.
    const { specifier, move } = first;
    if (specifier && move.module === module) {
      code.replace({ start: bare.start, end: code.text.indexOf("{", bare.end) }, "");
      code.insert(named.start, `${specifierText(specifier)}, `);
      moved.shift();
      leaving.shift();
    }
  }
  for (const { node, specifier } of moved.filter((item) => !leaving.includes(item))) {
    if (specifier) code.replace(node, node.is("ImportDefaultSpecifier") ? specifier.local : specifierText(specifier));
  }
  const lines = [...new Set(leaving.map((item) => item.move.module))].flatMap((target) => {
    const added = leaving.flatMap(({ move, specifier }) => (move.module === target && specifier ? [specifier] : []));
    return statementsFor(code, keywords, added, target, statement);
  });
  const lineBreak = `\n${code.indentationAt(statement.start)}`;
  if (leaving.length === all.length && lines.length > 0) {
    const comments = code.text.slice(statement.start, source.start).match(/\/\/.*|\/\*[^]*?\*\//g) ?? [];
    code.replace(statement, [...comments, ...lines].join(lineBreak));
    return;
  }
  const removed = leaving.map((item) => item.node);
  if (removed.length > 0) removeSpecifiers(code, statement, removed);
  for (const line of lines) {
    if (first.move.to.place) code.insert(statement.start, line + lineBreak);
    else code.addLineAfter(statement, line);
  }
}

/** How the object of a module is used: the members that are read, and whether it is also passed on whole. */
function accessesTo(code: Code, source: Node): { accesses: Node[]; wholeUse: Node | undefined } {
  const stepsTo = (node: Node): string | undefined => {
    const origin = originOf(node);
    return origin?.source === source ? origin.steps.join(".").replace(/^default\b\.?/, "") : undefined;
  };
  const accesses = code.nodes.filter((node) => node.is("MemberExpression", "Property") && stepsTo(node) === node.key);
  const isFollowed = (node: Node): boolean =>
    /^(object|init|id|local|params|moduleReference)$/.test(node.wrapped.role) ||
    node.wrapped.parent?.is("AwaitExpression", "ExpressionStatement") === true;
  const isWhole = (node: Node): boolean => originOf(node)?.steps.length === 0 && stepsTo(node) === "";
  return {
    accesses: accesses.filter((node) => node.key !== undefined && node.key !== "then"),
    wholeUse: code.nodes.find((node) => !node.is("Cast") && isWhole(node) && !isFollowed(node)),
  };
}

/** Takes properties out of `const { a, b } = require("x")`, into a declaration for each new module. */
function splitDeclaration(code: Code, source: Node, moved: [Node, MoveInFile][], newNames: NewNames): void {
  const pattern = moved[0]?.[0].parent;
  const [init, statement] = [pattern?.parent?.get("init"), pattern?.parent?.parent];
  if (!pattern || !init || !statement) return;
  const lines = moved.map(([property, move]) => {
    const local = renameLocal(code, property.get("value"), move, newNames);
    const [before, after] = [code.text.slice(init.start, source.start), code.text.slice(source.end, init.end)];
    const isLazyDefault = move.to.name === "default" && before.includes("import");
    const target = isLazyDefault ? `{ default: ${local} }` : bindingText({ name: move.to.name, local });
    const value = before + code.quoted(move.module, source) + after;
    return `${String(statement.fields["kind"])} ${target} = ${value}${semicolonOf(code, statement)}`;
  });
  const removed = moved.map(([property]) => property);
  if (removed.length === pattern.all("properties").length) {
    code.replace(statement, lines.join(`\n${code.indentationAt(statement.start)}`));
    return;
  }
  code.removeItems(pattern.all("properties"), removed);
  for (const line of lines) code.addLineAfter(statement, line);
}

function canSplit(property: Node, source: Node): boolean {
  const declarator = property.parent?.parent;
  const statement = declarator?.parent;
  const isAlone = statement?.all("declarations").length === 1 && statement.role === "body";
  return isAlone && property.get("value")?.is("Identifier") === true && !!source.closest((node) => node === declarator);
}

/** Points a module's object at another module. A variable that is named after the module is renamed too. */
function retarget(code: Code, source: Node, module: string, newNames: NewNames): void {
  code.replace(source, code.quoted(module, source));
  const [from = "", to = ""] = [source.name ?? "", module].map((name) => lastSegment(canonical(name)));
  const local = declarationOf(from, source);
  const isOwn = local && originOf(local)?.source === source && local.parent?.parent?.role !== "declaration";
  if (!isOwn || !/^[a-z]+$/.test(to)) return;
  code.replace(local, renameLocal(code, local, { from: { name: from }, to: { name: to } }, newNames));
}

/** Moves what is reached through a namespace, a `require` or a dynamic import. */
function moveAccesses(code: Code, source: Node, moves: MoveInFile[], importer: Importer, newNames: NewNames): void {
  const { accesses, wholeUse } = accessesTo(code, source);
  const moved = accesses.flatMap((node) =>
    moves.filter(({ from }) => from.name === node.key).map((move): [Node, MoveInFile] => [node, move]),
  );
  const target = moved[0]?.[1].module;
  const statement = source.parent;
  const isOnlyAnObject = statement?.all("specifiers").every((node) => node.is("ImportNamespaceSpecifier"));
  const movesWhole =
    isOnlyAnObject &&
    !moved[0]?.[1].to.namespace &&
    !wholeUse &&
    moved.length === accesses.length &&
    moved.every(([, { module, to }]) => module === target && !/^(default|\*)$/.test(to.name));
  const module = movesWhole ? target : source.name;
  if (module !== undefined && module !== source.name) retarget(code, source, module, newNames);

  const isLazy = statement?.is("ImportExpression") || statement?.get("callee")?.is("Import");
  const isAtTop = !source.closest((node) => node.is("BlockStatement"));
  const split: [Node, MoveInFile][] = [];
  for (const [node, move] of moved) {
    const value = node.get("value");
    const isWritten = node.wrapped.role === "left" && node.wrapped.parent?.is("AssignmentExpression");
    if (move.module === module && move.to.name !== "default") {
      const local = value?.is("Identifier") && node.fields["shorthand"] && renameLocal(code, value, move, newNames);
      if (local === move.to.name) code.replace(node, local);
      else if (local) code.replace(node, `${move.to.name}: ${local}`);
      else renameKey(code, node, move.to.name);
    } else if (canSplit(node, source)) split.push([node, move]);
    else if (node.get("object") === statement && !isLazy && !isWritten) {
      // It may be meant to load late, or only on some systems.
      const member = move.to.name === "default" ? "" : `.${move.to.name}`;
      code.replace(node, `require(${code.quoted(move.module, source)})${member}`);
    } else if (node.is("MemberExpression") && !isLazy && !isWritten && isAtTop)
      code.replace(node, importer.nameFor({ ...move.to, module: move.module }, node));
    else code.report(node, `\`${node.key}\` is now \`${move.to.name}\` of "${move.module}"`);
  }
  splitDeclaration(code, source, split, newNames);
  if (statement && loadedBy(statement) && moved.length === 0) moveRequiredDefault(code, source, moves);
}

/** `const Box = require("ui/Box")` is the default export, if no member of it is read. */
function moveRequiredDefault(code: Code, source: Node, moves: MoveInFile[]): void {
  const move = moves.find(({ from }) => from.name === "default");
  const id = source.parent?.role === "init" ? source.parent.parent?.get("id") : undefined;
  if (!move) return;
  if (move.to.name !== "default" && !id?.is("Identifier")) {
    code.report(source, `the default export is now \`${move.to.name}\` of "${move.module}"`);
    return;
  }
  code.replace(source, code.quoted(move.module, source));
  if (id?.is("Identifier"))
    code.replace(id, bindingText({ ...move.to, local: renameLocal(code, id, move, new Map()) }));
}

/** `import("ui").Box`, as a type. */
function moveImportType(code: Code, source: Node, moves: MoveInFile[]): void {
  const name = source.parent?.get("qualifier")?.descendants()[0];
  const move = moves.find(({ from }) => from.name === name?.name);
  if (!name || !move) return;
  code.replace(source, code.quoted(move.module, source));
  code.replace(name, move.to.name);
}

/** Renames what no import explains: globals, HTML tags, and a file's own declarations. */
function renameUnimported(code: Code, { from, to, renamesDeclarations }: Move): void {
  for (const node of code.nodes.filter((item) => item.is("Identifier") && item.name === from.name)) {
    const declaration = declarationOf(from.name, node);
    const isOwn = renamesDeclarations && !originOf(declaration)?.source;
    const isRenamed = !declaration || (isOwn && declaration === declarationOf(from.name, code.root));
    const isTag = node.role === "name" && !node.parent?.is("JSXAttribute");
    if (isVariable(node) ? !isRenamed : !isTag) continue;
    if (declarationOf(to.name, node)) code.report(node, `\`${to.name}\` names something else here`);
    else replaceUse(code, node, to.name);
  }
}

export function moveExports(moves: Move[]): Step {
  return (code) => {
    const importer = new Importer(code);
    const newNames = new Map<string, string>();
    for (const source of code.nodes.filter(isModuleName)) {
      const here = movesFrom(moves, source);
      if (here.length === 0 || !source.parent) continue;
      moveSpecifiers(code, source.parent, here, newNames);
      moveImportType(code, source, here);
      moveAccesses(code, source, here, importer, newNames);
    }
    for (const move of moves.filter(({ from }) => from.module === undefined)) renameUnimported(code, move);
    importer.finish();
  };
}
