import type { Node } from "./node";

/** How a path to one of the project's own files starts: relative, or with a usual alias of the source folder. */
const LOCAL_START = /^((\.\.?(\/|$))+|[@~#]\/)/;
const FILE_ENDING = /(\/index)?(\.[cm]?[jt]sx?)?$/;

export function isLocal(module: string): boolean {
  return LOCAL_START.test(module);
}

function normalized(path: string): string {
  const parts: string[] = [];
  for (const part of path.split(/[\\/]/).filter((item) => item !== "" && item !== ".")) {
    if (part === ".." && parts.length > 0 && parts[parts.length - 1] !== "..") parts.pop();
    else parts.push(part);
  }
  return parts.join("/");
}

/** A package's module without `node:`, or the end of a local module's path. */
export function canonical(module: string): string {
  return isLocal(module) ? module.replace(LOCAL_START, "").replace(FILE_ENDING, "") : module.replace(/^node:|\/$/g, "");
}

/** Whether a string in a file names `module`. A local module is known by the end of the path that it leads to. */
export function namesModule(source: Node | undefined, module: string): boolean {
  const written = source?.name ?? "";
  if (!isLocal(module) || !isLocal(written))
    return isLocal(module) === isLocal(written) && canonical(written) === canonical(module);
  const path = written.startsWith(".") ? normalized(`${source?.file}/../${written}`) : written;
  return `/${path.replace(FILE_ENDING, "")}`.endsWith(`/${canonical(module)}`);
}

/** `to`, as the file that writes `written` for `from` must write it. */
export function relocated(written: string, from: string, to: string): string {
  if (from === to) return written;
  if (!isLocal(from) || !isLocal(to) || !written.startsWith(".")) return to;
  const [ending = "", , extension = ""] = FILE_ENDING.exec(written) ?? [];
  const [before, after] = [canonical(from).split("/"), canonical(to).split("/")];
  const shared = before.findIndex((part, i) => part !== after[i] || i === before.length - 1);
  const way = [...before.slice(shared).map(() => ".."), ...after.slice(shared)];
  const path = normalized([written.slice(0, written.length - ending.length), ...way].join("/"));
  return (path.startsWith(".") ? path : `./${path}`) + extension;
}

/** Whether `inner` is an entry point below `outer`, and not one that holds other versions of the same names. */
export function isBelow(inner: string, outer: string): boolean {
  const isOtherVersion = /\/(deprecated|legacy|compat|next|future|experimental|unstable|preview|beta|promises|v\d+)\b/;
  return inner.startsWith(`${outer}/`) && !isLocal(outer) && !isOtherVersion.test(inner.slice(outer.length));
}

export function lastSegment(module: string): string {
  return module.slice(module.lastIndexOf("/") + 1);
}
