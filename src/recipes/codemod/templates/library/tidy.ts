import type { Code } from "./code";
import { addToImport, importsOf, keywordsOf, removeSpecifiers, specifierOf } from "./imports";
import type { Node } from "./node";
import { loadedBy } from "./references";
import { declarationOf, usesOf } from "./scopes";

/** Removes the imports that were used in the original file, and are no longer. */
export function removeUnusedImports(code: Code, original: Code): void {
  if (code === original) return;
  const hasJsx = code.nodes.some((node) => node.is("JSXElement", "JSXFragment"));
  const isUnused = (local: Node | undefined): boolean => {
    const before = local?.is("Identifier") ? declarationOf(local.name, original.root) : undefined;
    if (!local || !before || (hasJsx && local.name === "React")) return false;
    return usesOf(original, before).length > 0 && usesOf(code, local).length === 0;
  };
  for (const statement of importsOf(code)) {
    const unused = statement.all("specifiers").filter((node) => isUnused(node.get("local")));
    if (unused.length > 0) removeSpecifiers(code, statement, unused);
  }
  for (const statement of code.root.children) {
    const [declarator, another] = statement.all("declarations");
    const [id, init] = [declarator?.get("id"), declarator?.get("init")];
    if (another || !id || !init || !loadedBy(init)) continue;
    const properties = id.all("properties");
    const unused = properties.filter((node) => isUnused(node.get("value")));
    if (isUnused(id) || (unused.length > 0 && unused.length === properties.length)) code.remove(statement);
    else code.removeItems(properties, unused);
  }
}

/** Joins the imports of one module, where the changes have added a statement for it. */
export function joinImports(code: Code, original: Code): void {
  const statementsLike = (file: Code, model: Node): Node[] =>
    file.root.children.filter(
      (node) => node.get("source")?.name === model.get("source")?.name && keywordsOf(node) === keywordsOf(model),
    );
  const hasBraces = (node: Node): boolean =>
    node.all("specifiers").some((item) => /^(Import|Export)Specifier$/.test(item.type));
  for (const statement of code.root.children.filter((node) => node.get("source") && hasBraces(node))) {
    const [all, before] = [statementsLike(code, statement).filter(hasBraces), statementsLike(original, statement)];
    const isOld = (node: Node): boolean =>
      before.some((old) => original.textOf(old) === code.text.slice(node.start, node.end));
    const target = all.find(isOld) ?? all[0];
    const text = code.text.slice(statement.start, statement.get("source")?.start);
    if (!target || target === statement || isOld(statement) || all.length <= before.length || text.includes("/"))
      continue;
    const specifiers = statement.all("specifiers").map((node) => specifierOf(code, node));
    if (addToImport(code, [target], keywordsOf(statement), specifiers, statement.get("source")?.name ?? ""))
      code.remove(statement);
  }
}
