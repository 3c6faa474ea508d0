// Puts the edits that a printed file holds into the text that it was made from, so that all other bytes stay.
"use strict";

const { alignChildren, isEditOf, mostSimilar } = require("./alignment.cjs");
const { areEqual, chooseGaps } = require("./gaps.cjs");
const { commentText } = require("./parse.cjs");
const { withPrologueFirst } = require("./prologue.cjs");
const { COMMENT, TreeBuilder, commentsIn, gapsOf, parenthesesOf, subtree } = require("./tree.cjs");

/** @typedef {import("./tree.cjs").Node} Node */

/**
 * What an edited node takes from the input, rather than from the output.
 * @typedef {object} Keeps
 * @property {boolean} punctuation
 * @property {"all" | "nested" | "none"} comments Those whose places the input decides. Between top-level statements the
 *   output knows better, since the header has been put first there.
 */

// What recast takes a tab for.
const TAB_WIDTH = 4;

const COMMENT_AND_SPACE = new RegExp(`(${COMMENT.source})\\s*`, "g");

/** @param {string} line */
const indentOf = (line) => line.match(/^[ \t]*/)?.[0] ?? "";

/** The indentation of the line on which a node starts. @param {Node} node */
const indentAt = ({ source, start }, at = start) => indentOf(source.slice(source.lastIndexOf("\n", at - 1) + 1, at));

/** @param {string} indent */
const widthOf = (indent) => indent.replaceAll("\t", " ".repeat(TAB_WIDTH)).length;

/** @param {Node} node */
const textOf = ({ source, start, end }) => source.slice(start, end);

/** @param {Node} node */
const operatorOf = ({ type, label }) => type + (label.match(/operator=[^"]+/) ?? "");

/** @param {Node} node */
const isQuoted = (node) => node.type === "StringLiteral";

/** @param {string} literal @param {string | undefined} quote */
function requoted(literal, quote) {
  const inside = literal.slice(1, -1);
  return !quote || /['"\\]/.test(inside) ? literal : quote + inside + quote;
}

class Splicer {
  /** @type {string[]} */
  #pieces = [];
  #line = "";
  /** The input's nodes by id. @type {Map<number, Node[]>} */
  #known = new Map();
  /** Where in the input the writing has got to. */
  #position = 0;
  #keeps;
  #lineEnding;
  #usesTabs;
  #quote;

  /** @param {Node} input @param {Keeps} keeps */
  constructor(input, keeps) {
    const nodes = subtree(input);
    for (const node of nodes) this.#known.get(node.id)?.push(node) ?? this.#known.set(node.id, [node]);
    const count = (/** @type {RegExp} */ pattern) => input.source.match(pattern)?.length ?? 0;
    this.#keeps = keeps;
    this.#lineEnding = 2 * count(/\r\n/g) > count(/\n/g) ? "\r\n" : "\n";
    this.#usesTabs = count(/^\t/gm) > count(/^ {2}/gm);
    const strings = nodes.flatMap((node) => (node.type === "JSXAttribute" ? [] : node.children.filter(isQuoted)));
    strings.push(...nodes.filter((node) => node.type === "DirectiveLiteral"));
    const quotes = new Set(strings.map((node) => node.source[node.start]));
    this.#quote = quotes.size === 1 ? [...quotes][0] : undefined;
  }

  /** @param {Node} input @param {Node} output */
  splice(input, output) {
    this.#writeParts(input, output, []);
    return this.#pieces.join("");
  }

  /** @param {string} text */
  #write(text) {
    this.#pieces.push(text);
    const at = text.lastIndexOf("\n");
    if (at >= 0) this.#line = text.slice(at + 1);
    else if (!/\S/.test(this.#line)) this.#line += text;
  }

  /** Moves lines of the input to the depth at which its `node` is about to be written. @param {Node} node */
  #inputIndenter(node, at = node.start) {
    const [from, to] = [indentAt(node, at), indentOf(this.#line)];
    return (/** @type {string} */ text) =>
      from === to ? text : text.replace(new RegExp(`\\n${from}(?![ \\t]*\\r?\\n)`, "g"), `\n${to}`);
  }

  /** The same for the output, whose lines also get the input's endings and tabs. @param {Node} node */
  #outputIndenter(node, at = node.start) {
    const [from, to] = [widthOf(indentAt(node, at)), indentOf(this.#line)];
    const indented = (/** @type {string} */ indent) => {
      const width = widthOf(indent) - from;
      const count = this.#usesTabs ? Math.round(width / TAB_WIDTH) : width;
      return count < 0 ? to.slice(0, count) : to + (this.#usesTabs ? "\t" : " ").repeat(count);
    };
    return (/** @type {string} */ text) =>
      text.replace(
        /\r?\n([ \t]*)(?=(\r?\n)?)/g,
        (_, indent, blank) => this.#lineEnding + (blank ? "" : indented(indent)),
      );
  }

  /** Writes a node of the input. Strings keep their lines as they are. @param {Node} node */
  #copy(node) {
    const indented = this.#inputIndenter(node);
    let at = node.start;
    for (const atom of indentAt(node) === indentOf(this.#line) ? [] : subtree(node)) {
      if (!atom.is_atom || atom.type === "JSXText") continue;
      this.#write(indented(node.source.slice(at, atom.start)) + textOf(atom));
      at = atom.end;
    }
    this.#write(indented(node.source.slice(at, node.end)));
  }

  /** The nearest node of the input with the same code, for code that has moved. @param {Node} node */
  #sameAs(node) {
    // Where only the layout tells them apart, the printer has most often kept it.
    const letters = (/** @type {Node} */ other) => textOf(other).replace(/\s/g, "");
    const distance = (/** @type {Node} */ other) => Math.abs(other.start - this.#position);
    const nearest = [...(this.#known.get(node.id) ?? [])].sort((a, b) => distance(a) - distance(b)).slice(0, 10);
    return nearest.find((other) => letters(other) === letters(node)) ?? nearest[0];
  }

  /**
   * Writes a node of the output.
   * @param {Node | undefined} before The node whose place it takes.
   * @param {Node} after
   * @param {Node[]} displaced Nodes of the input that may have moved into it.
   * @param {Node} parent
   */
  #writeNode(before, after, displaced, parent) {
    if (before) this.#position = before.start;
    const id = this.#keeps.comments === "none" ? "id" : "code_id";
    if (before?.[id] === after[id]) return this.#copy(before);
    if (isQuoted(after)) {
      const usual = parent.type === "JSXAttribute" ? undefined : this.#quote;
      if (after.label.includes("\\n") && this.#sameAs(after)) return this.#copy(this.#sameAs(after));
      return this.#write(requoted(textOf(after), before && isQuoted(before) ? textOf(before)[0] : usual));
    }
    const moved = this.#sameAs(after);
    if (moved && (after.is_atom || !before || !isEditOf(before, after) || displaced.includes(moved)))
      return this.#copy(moved);
    if (after.is_atom) return this.#write(textOf(after).replace(/\r?\n/g, this.#lineEnding));
    if (before && isEditOf(before, after)) return this.#writeParts(before, after, displaced);
    const sources = before ? [before, ...displaced] : displaced;
    const similar = mostSimilar(after, sources, 0.5);
    this.#writeParts(similar && isEditOf(similar, after) ? similar : undefined, after, sources);
  }

  /** @param {Node | undefined} before @param {Node} after @param {Node[]} displaced */
  #writeParts(before, after, displaced) {
    const partners = before ? alignChildren(before, after) : [];
    const { punctuation, comments } = this.#keeps;
    const followsInput = comments === "all" || (comments === "nested" && after.type !== "Program");
    const kept = before && punctuation ? chooseGaps(before, after, partners, followsInput) : [];
    const taken = new Set(partners);
    const sources = before?.children.filter((_, index) => !taken.has(index)) ?? displaced;
    const [fromInput, fromOutput] = [this.#inputIndenter(before ?? after), this.#outputIndenter(after)];
    const wanted = (/** @type {string} */ text) => (followsInput ? text.replace(COMMENT_AND_SPACE, "") : text);
    for (const [index, printed] of gapsOf(after).entries()) {
      // recast prints a second semicolon after a directive.
      const gap = after.children[index - 1]?.type === "Directive" ? printed.replace(/^;/, "") : printed;
      const own = kept[index];
      this.#write(own === undefined ? fromOutput(wanted(gap)) : fromInput(own));
      const child = after.children[index];
      if (!child) break;
      const partner = before?.children[partners[index]];
      const keepsParentheses = before && partner && this.#keepsParentheses(before, after, partner, child);
      const [open, close] = keepsParentheses ? parenthesesOf(partner) : parenthesesOf(child).map(wanted);
      const indented = keepsParentheses
        ? this.#inputIndenter(partner, partner.outer_start)
        : this.#outputIndenter(child, child.outer_start);
      this.#write(indented(open));
      this.#writeNode(partner, child, sources, after);
      this.#write(indented(close));
    }
  }

  /** @param {Node} oldParent @param {Node} parent @param {Node} before @param {Node} after */
  #keepsParentheses(oldParent, parent, before, after) {
    const [old, printed] = [parenthesesOf(before), parenthesesOf(after)];
    if (this.#keeps.comments === "none" && !areEqual(old.flatMap(commentsIn), printed.flatMap(commentsIn)))
      return false;
    if (old[0] && printed[0]) return true;
    const needsTheSame = operatorOf(oldParent) === operatorOf(parent) && operatorOf(before) === operatorOf(after);
    return needsTheSame && (this.#keeps.punctuation || after.type === "JSXElement");
  }
}

/**
 * `input` with the edits that `output` holds. It is `output` itself if either does not parse, or if no spliced text
 * has the code and the comments of `output`.
 * @param {(text: string, options: object) => any} parse
 * @param {string} input @param {string} output @param {import("./printer.cjs").Print[]} prints On the way to `output`.
 * @param {boolean} restoresComments Whether a comment stays that went with a replaced node.
 */
function splice(parse, input, output, prints, restoresComments) {
  const builder = new TreeBuilder(
    parse,
    prints.flatMap((print) => print.templates),
  );
  const build = (/** @type {string} */ text) => builder.build(text);
  /** @template Value @param {() => Value} work */
  const unlessUnparsable = (work) => {
    try {
      return work();
    } catch (error) {
      if (error instanceof SyntaxError || error instanceof RangeError) return undefined;
      throw error;
    }
  };
  const before = unlessUnparsable(() => build(input));
  const after = before && unlessUnparsable(() => withPrologueFirst(before, build(output), build));
  if (!before || !after) return output;
  if (before.id === after.id) return input;
  const commentsOf = (/** @type {Node} */ tree) =>
    subtree(tree)
      .flatMap((node) => (node.is_atom ? parenthesesOf(node) : [...gapsOf(node), ...parenthesesOf(node)]))
      .flatMap(commentsIn)
      .sort();
  const splicedWith = (/** @type {Keeps} */ keeps, /** @type {string[]} */ comments) => {
    const spliced = unlessUnparsable(() => build(new Splicer(before, keeps).splice(before, after)));
    return spliced?.code_id === after.code_id && areEqual(commentsOf(spliced), comments) ? spliced.source : undefined;
  };
  // The printer moves and drops comments, so the input knows best where those belong that the codemod left alone.
  const untouched = prints.length === 1 && prints[0].text === output ? prints[0].comments : undefined;
  const all = commentsOf(before);
  const restores = restoresComments && untouched && untouched.length < all.length;
  return (
    (restores ? splicedWith({ punctuation: true, comments: "all" }, all) : undefined) ??
    (untouched && splicedWith({ punctuation: true, comments: "nested" }, untouched.map(commentText).sort())) ??
    splicedWith({ punctuation: true, comments: "none" }, commentsOf(after)) ??
    splicedWith({ punctuation: false, comments: "none" }, commentsOf(after)) ??
    after.source
  );
}

module.exports = { splice };
