import type { Export } from "./imports";
import type { Node } from "./node";
import { isBelow, lastSegment, namesModule, relocated } from "./paths";

/** An export that has a new name, a new module, or both. Without modules, the name changes wherever it comes from. */
export interface Move {
  from: Export;
  to: Export;
  /** A re-export gets the new name too. Otherwise it keeps the name that other files import. */
  renamesReexports?: boolean;
  /** A file's own top-level declaration of the name is renamed too. */
  renamesDeclarations?: boolean;
}

/** A move, with the module that one file must write for it. */
export type MoveInFile = Move & { module: string };

/** A package's root has the exports of its subpaths too, and their default exports by name. */
function fromAbove(move: Move, written: string, oldModule: string, newModule: string): MoveInFile {
  const byName = (side: Export, module: string): Export =>
    side.name === "default" ? { name: lastSegment(module) } : { ...side };
  const from = byName(move.from, oldModule);
  const path = oldModule.slice(written.length);
  const isSibling = newModule.startsWith(`${written}/`);
  if (!isSibling && !newModule.endsWith(path)) return { ...move, from, module: newModule };
  return {
    ...move,
    from,
    to: byName(move.to, newModule),
    module: isSibling ? written : newModule.slice(0, -path.length),
  };
}

function throughOtherEntryPoint(move: Move, written: string): MoveInFile[] {
  const { module: oldModule = "", name } = move.from;
  const newModule = move.to.module ?? oldModule;
  // A move between a package and its own subpath is about that very difference.
  if (newModule.startsWith(`${oldModule}/`) || oldModule.startsWith(`${newModule}/`)) return [];
  if (isBelow(oldModule, written)) return [fromAbove(move, written, oldModule, newModule)];
  if (!isBelow(written, oldModule) || name === "default") return [];
  if (lastSegment(written) !== name) return [{ ...move, module: relocated(written, oldModule, newModule) }];
  return [move.from, { name: "default", local: name }].map((from) => ({ ...move, from, module: newModule }));
}

/** The moves that concern a module as a file writes it, one for each name. */
export function movesFrom(moves: Move[], source: Node): MoveInFile[] {
  const written = source.name ?? "";
  const exact = moves
    .filter(({ from }) => from.module === undefined || namesModule(source, from.module))
    .map((move) => ({ ...move, module: relocated(written, move.from.module ?? "", move.to.module ?? "") }));
  const all = [...exact, ...moves.flatMap((move) => throughOtherEntryPoint(move, written.replace(/\/$/, "")))];
  return all.filter((move) => all.find(({ from }) => from.name === move.from.name) === move);
}
