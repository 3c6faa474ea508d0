import type { Step } from "./code";
import type { Node } from "./node";
import { loadedBy, canonical } from "./references";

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

/** `to`, as the file that writes `written` for `from` must write it. */
export function relocated(written: string, from: string, to: string): string {
  const placeOf = (module: string): string => /^(\.\.?\/)*/.exec(module)?.[0] ?? "";
  if (from === to) return written;
  return placeOf(from) && placeOf(from) === placeOf(to) ? placeOf(written) + to.slice(placeOf(to).length) : to;
}

export function renameModules(renames: ModuleRename[]): Step {
  return (code) => {
    for (const source of code.nodes.filter(isModuleName)) {
      const written = source.name ?? "";
      const rename =
        renames.find(({ from }) => canonical(from) === canonical(written)) ??
        renames.find(({ from, subpaths }) => subpaths && written.startsWith(`${from}/`));
      if (!rename) continue;
      const subpath = canonical(written).slice(canonical(rename.from).length);
      code.replace(source, code.quoted(relocated(written, rename.from, rename.to) + subpath, source));
    }
  };
}
