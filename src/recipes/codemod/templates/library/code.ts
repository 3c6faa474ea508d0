import type { API, FileInfo } from "jscodeshift";
import { Node, type Range } from "./node";

interface Edit extends Range {
  text: string;
}

/** A file's text and tree, and the edits to make. The text is never reprinted, so all other bytes stay. */
export class Code {
  readonly api: API;
  readonly text: string;
  readonly root: Node;
  readonly nodes: Node[];
  private edits: Edit[] = [];

  constructor(text: string, path: string, api: API) {
    this.api = api;
    this.text = text;
    // The parser would expand tabs, which shifts the offsets.
    const tree = api.jscodeshift(text.replace(/[^\S\r\n]|[\u2028\u2029]/g, " "));
    this.root = new Node(tree.get().node.program, path);
    this.nodes = this.root.descendants();
  }

  /** The text of a range, with the edits made in it so far. */
  textOf({ start, end }: Range): string {
    const inside = this.edits.filter((edit) => edit.start >= start && edit.end <= end);
    let text = "";
    let at = start;
    for (const edit of inside.sort((a, b) => a.start - b.start || a.end - b.end)) {
      text += this.text.slice(at, Math.max(at, edit.start)) + edit.text;
      at = Math.max(at, edit.end);
    }
    return text + this.text.slice(at, end);
  }

  replace({ start, end }: Range, text: string): void {
    this.edits = this.edits.filter((edit) => edit.start < start || edit.end > end || isAtEdge(edit, start, end));
    this.edits.push({ start, end, text });
  }

  insert(at: number, text: string): void {
    this.edits.push({ start: at, end: at, text });
  }

  /** Removes a range with the spaces on one side of it, or its lines if it has them to itself. */
  remove({ start, end }: Range, side: "before" | "after" = "before"): void {
    const lineStart = this.lineStart(start);
    const before = this.text.slice(lineStart, start);
    const [after = "", spaces = ""] = /^([ \t]*)(?:\r?\n)?/.exec(this.text.slice(end)) ?? [];
    const startsLine = before.trim() === "";
    if (startsLine && after.endsWith("\n")) this.replace({ start: lineStart, end: end + after.length }, "");
    else if (startsLine || side === "after") this.replace({ start, end: end + spaces.length }, "");
    else this.replace({ start: lineStart + before.trimEnd().length, end }, "");
  }

  /** Removes some items of a list, with their commas. */
  removeItems(items: Node[], removed: Node[]): void {
    const commaAfter = (item: Node): number => /^\s*,/.exec(this.text.slice(item.end))?.[0].length ?? 0;
    const kept = items.filter((item) => !removed.includes(item));
    for (const item of removed) {
      const isLeading = kept[0] !== undefined && item.start < kept[0].start;
      this.remove({ start: item.start, end: item.end + commaAfter(item) }, isLeading ? "after" : "before");
    }
    const [last] = items.slice(-1);
    const [lastKept] = kept.slice(-1);
    if (last && lastKept && last !== lastKept && commaAfter(last) === 0)
      this.replace({ start: lastKept.end, end: lastKept.end + commaAfter(lastKept) }, "");
  }

  /** Adds an item after `previous`, on a line of its own if `previous` has one. */
  addAfter(previous: Node, text: string, separator = ","): void {
    const before = this.text.slice(this.lineStart(previous.start), previous.start);
    this.insert(previous.end, separator + (before.trim() ? " " : `\n${before}`) + text);
  }

  /** Adds a line after a statement and the comment that follows it. */
  addLineAfter(statement: Node, text: string): void {
    const comment = /^[ \t]*\/\/.*/.exec(this.text.slice(statement.end))?.[0] ?? "";
    this.insert(statement.end + comment.length, `\n${this.indentationAt(statement.start)}${text}`);
  }

  /** A string in the quotes that the file uses, or in those of `like`. */
  quoted(value: string, like?: Node): string {
    const isString = (node: Node): boolean => node.is("Literal") && /['"]/.test(this.text.charAt(node.start));
    const model = like ?? this.nodes.find((node) => isString(node) && !node.parent?.is("JSXAttribute"));
    const text = JSON.stringify(value);
    return model && this.text.charAt(model.start) === "'" && !/['"]/.test(value) ? `'${text.slice(1, -1)}'` : text;
  }

  /** Names a place that needs a change which the codemod cannot make. */
  report(node: Node, problem: string): void {
    this.api.report(`line ${this.text.slice(0, node.start).split("\n").length}: ${problem}`);
  }

  indentationAt(offset: number): string {
    return /^[ \t]*/.exec(this.text.slice(this.lineStart(offset), offset))?.[0] ?? "";
  }

  private lineStart(offset: number): number {
    return offset === 0 ? 0 : this.text.lastIndexOf("\n", offset - 1) + 1;
  }
}

function isAtEdge(edit: Edit, start: number, end: number): boolean {
  return edit.start === edit.end && (edit.start === start || edit.start === end);
}

export type Step = (code: Code, original: Code) => void;

/** Takes the steps in turn, each on the result of the last. */
export function edit({ source, path }: FileInfo, api: API, steps: Step[]): string {
  // The parser counts each line break as that of the system.
  const parsedBreak = api.jscodeshift(";\n;").get().node.program.end === 3 ? "\n" : "\r\n";
  const original = new Code(source.replace(/\r?\n/g, parsedBreak), path, api);
  let code = original;
  for (const step of steps) {
    step(code, original);
    const text = code.textOf({ start: 0, end: code.text.length }).replace(/\r?\n/g, parsedBreak);
    if (text !== code.text) code = new Code(text, path, api);
  }
  return code === original ? source : code.text.replace(/\r?\n/g, /\r?\n/.exec(source)?.[0] ?? "\n");
}
