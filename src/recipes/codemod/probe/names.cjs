// Lists the names by which other code knows a file and its objects: exports, keys, and the kinds of its imports.
// Offsets are in bytes of UTF-8.
"use strict";

/** @param {any} node @returns {string} */
const nameOf = (node) => `${node.name ?? node.value ?? node.id?.name}`;

/** Whether an expression is a whole module, whose keys are its exports. @param {any} path @returns {boolean} */
function isModule(path, depth = 0) {
  const { type, callee, name } = path.node ?? {};
  if (/^(Await|TSAs|TSNonNull|TypeCast)Expression$/.test(type))
    return isModule(path.get(type === "AwaitExpression" ? "argument" : "expression"), depth);
  if (type === "CallExpression")
    return callee.type === "Import" || /^(require|(require|import)Actual)$/.test(callee.name ?? callee.property?.name);
  const declaration = type === "Identifier" && depth < 3 ? path.scope.getBinding(name)?.path : undefined;
  if (declaration?.node.id?.type === "Identifier" && declaration.isVariableDeclarator())
    return isModule(declaration.get("init"), depth + 1);
  return Boolean(declaration?.isImportNamespaceSpecifier() || declaration?.isTSImportEqualsDeclaration());
}

/** Whether an object has a module's exports for keys: it takes a module apart, or mocks one. @param {any} path */
function standsForModule(path) {
  const { parentPath: parent } = path;
  if (path.isObjectExpression()) {
    const factory = parent.isReturnStatement() ? parent.getFunctionParent() : parent;
    return Boolean(factory?.isFunction() && /^(mock|doMock)$/.test(factory.parent.callee?.property?.name));
  }
  if (parent.isVariableDeclarator()) return isModule(parent.get("init"));
  if (parent.isAssignmentExpression()) return isModule(parent.get("right"));
  const isCallback = parent.isFunction() && parent.parent.callee?.property?.name === "then";
  return isCallback && isModule(parent.parentPath.get("callee.object"));
}

/** @param {any} binding */
const isImported = (binding) =>
  Boolean(
    binding?.path.parentPath.isImportDeclaration() ||
      (binding?.path.isVariableDeclarator() && isModule(binding.path.get("init"))),
  );

/** The module whose default export a pattern takes apart, or "". @param {any} path */
function defaultExportIn({ parent, scope }) {
  const declaration = parent.init?.type === "Identifier" ? scope.getBinding(parent.init.name)?.path : undefined;
  return declaration?.isImportDefaultSpecifier() ? declaration.parent.source.value : "";
}

/** @param {any} reference */
const isValueUse = (reference) =>
  !reference.parentPath.isExportSpecifier() &&
  !reference.findParent((/** @type {any} */ path) => path.isTSType() || path.isTSTypeElement() || path.isFlowType());

/** The names that an export of a declaration gives. @param {any} path @returns {string[]} */
function declaredBy(path) {
  if (path.isVariableDeclaration()) return Object.keys(path.getBindingIdentifiers());
  return path.node?.id ? [nameOf(path.node.id)] : [];
}

/** A visitor for Babel's `traverse`, and the lists that it fills. @param {string} text */
function nameCollector(text) {
  const isAscii = Buffer.byteLength(text) === text.length;
  const offset = (/** @type {number} */ index) => (isAscii ? index : Buffer.byteLength(text.slice(0, index)));
  /** @type {Record<"objects" | "properties" | "members" | "exports" | "imports" | "directives", any[]>} */
  const names = { objects: [], properties: [], members: [], exports: [], imports: [], directives: [] };

  /** @param {any} path @param {any} specifier @param {string} name */
  const addImport = ({ node, scope }, specifier, name) => {
    const [own, shared] = [specifier, node].map((part) =>
      (part.importKind ?? part.exportKind ?? "").replace("value", ""),
    );
    const references = node.type === "ImportDeclaration" ? scope.getBinding(name)?.referencePaths : undefined;
    names.imports.push({
      name,
      kind: own || shared,
      is_marked_alone: Boolean(own),
      is_in_braces: /^(Import|Export)Specifier$/.test(specifier.type),
      is_used_as_value: Boolean(references?.some(isValueUse)),
      start: offset(specifier.start),
      keyword_end: offset(node.start + "import".length),
    });
  };

  /** @type {Record<string, (path: any) => void>} */
  const visitor = {
    "ObjectExpression|ObjectPattern"(path) {
      if (standsForModule(path)) return;
      const keys = path.node.properties.map((/** @type {any} */ { key, computed, shorthand, start }) => ({
        name: key && !computed ? nameOf(key) : "",
        is_shorthand: Boolean(shorthand),
        is_imported: Boolean(shorthand) && isImported(path.scope.getBinding(key.name)),
        module: defaultExportIn(path),
        start: shorthand ? offset(start) : 0,
      }));
      names.objects.push(keys);
      for (const { name } of keys) if (name) names.properties.push(name);
    },
    "ClassMethod|ClassProperty|TSPropertySignature|TSMethodSignature|JSXAttribute"({ node }) {
      if (!node.computed) names.properties.push(nameOf(node.key ?? (node.name.namespace ? node.name.name : node.name)));
    },
    "MemberExpression|OptionalMemberExpression"(path) {
      const { object, property, computed } = path.node;
      if (computed || isModule(path.get("object"))) return;
      const isExports = /^(module\.)?exports$/.test(text.slice(object.start, object.end));
      if (isExports && path.key === "left") names.exports.push({ name: nameOf(property) });
      else names.members.push(nameOf(property));
    },
    ImportDeclaration(path) {
      for (const specifier of path.node.specifiers) addImport(path, specifier, specifier.local.name);
    },
    ExportNamedDeclaration(path) {
      for (const name of declaredBy(path.get("declaration"))) names.exports.push({ name });
      for (const specifier of path.node.specifiers) {
        const { exported, local } = specifier;
        const isShorthand = local?.start === exported.start;
        names.exports.push({ name: nameOf(exported), is_shorthand: isShorthand, end: offset(exported.end) });
        if (path.node.source) addImport(path, specifier, `export ${nameOf(exported)}`);
      }
    },
    ExportDefaultDeclaration: () => void names.exports.push({ name: "default" }),
    Directive: ({ node }) => void names.directives.push(node.value.value),
  };
  return { visitor, names };
}

module.exports = { nameCollector };
