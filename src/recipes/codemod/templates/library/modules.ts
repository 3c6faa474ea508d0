import type { Step } from "./code";
import type { Node } from "./node";
import { namesModule, relocated } from "./paths";
import { loadedBy } from "./references";

/** A module that has a new name. If `subpaths` is set, so have the modules below it. */
export interface ModuleRename {
  from: string;
  to: string;
  subpaths?: boolean;
}

/** Whether a string names a module: in an import, a `require`, a mock or a declaration. */
export function isModuleName(node: Node): boolean {
  const { parent, role } = node;
  if (!node.is("Literal") || !parent) return false;
  if (role === "source" || loadedBy(parent) === node || parent.is("TSImportType", "TSModuleDeclaration")) return true;
  const callee = parent.get("arguments") === node ? parent.get("callee") : undefined;
  const method = `${callee?.get("object")?.name}.${callee?.key}`;
  return /^(require\.resolve|(jest|vi)\.\w*([mM]ock|Actual|Module)\w*)$/.test(method);
}

export function renameModules(renames: ModuleRename[]): Step {
  return (code) => {
    for (const source of code.nodes.filter(isModuleName)) {
      const written = source.name ?? "";
      const exact = renames.find(({ from }) => namesModule(source, from));
      const above = renames.find(({ from, subpaths }) => subpaths && written.startsWith(`${from}/`));
      const module = exact
        ? relocated(written, exact.from, exact.to)
        : above && above.to + written.slice(above.from.length);
      if (module) code.replace(source, code.quoted(module, source));
    }
  };
}
