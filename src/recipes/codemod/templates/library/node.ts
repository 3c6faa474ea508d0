export interface Range {
  start: number;
  end: number;
}

/** jscodeshift's parsers give one construct several names, and the helpers use the first of each line. */
const SAME_TYPES = [
  ["Identifier", "JSXIdentifier"],
  ["Literal", "StringLiteral", "NumericLiteral", "BooleanLiteral", "NullLiteral"],
  ["MemberExpression", "OptionalMemberExpression", "JSXMemberExpression", "TSQualifiedName"],
  ["CallExpression", "OptionalCallExpression"],
  ["Property", "ObjectProperty"],
  ["Cast", "TSAsExpression", "TSSatisfiesExpression", "TSNonNullExpression", "TSTypeAssertion", "TypeCastExpression"],
  ["Cast", "ChainExpression", "ParenthesizedExpression", "JSXExpressionContainer"],
];

type Fields = Record<string, unknown>;

/** A node of the syntax tree, with its parent, and the same under every parser. */
export class Node implements Range {
  readonly fields: Fields;
  readonly parent: Node | undefined;
  /** The path of the file that it is in. */
  readonly file: string;
  /** The parent's field that holds this node. */
  readonly role: string;
  readonly type: string;
  readonly start: number;
  readonly end: number;
  readonly children: Node[] = [];

  constructor(fields: Fields, file: string, parent?: Node, role = "") {
    const type = String(fields["type"]);
    this.fields = fields;
    this.file = file;
    this.parent = parent;
    this.role = role;
    this.type = SAME_TYPES.find((names) => names.includes(type))?.[0] ?? type;
    this.start = Number(fields["start"]);
    this.end = Number(fields["end"]);
    for (const [field, value] of Object.entries(fields)) {
      if (/^(loc|extra|tokens|original|\w*[cC]omments)$/.test(field)) continue;
      const inner = type === "TSQualifiedName" ? (field === "left" ? "object" : "property") : field;
      for (const child of [value].flat()) {
        if (child && typeof child === "object" && "type" in child)
          this.children.push(new Node(child, file, this, inner));
      }
    }
  }

  is(...types: string[]): boolean {
    return types.includes(this.type);
  }

  get(role: string): Node | undefined {
    return this.children.find((child) => child.role === role);
  }

  all(role: string): Node[] {
    return this.children.filter((child) => child.role === role);
  }

  /** An identifier's name, or a string's value. */
  get name(): string | undefined {
    const name = this.fields[this.is("Literal") ? "value" : "name"];
    return typeof name === "string" ? name : undefined;
  }

  /** The name of a property, a member or an attribute, unless it is computed at run time. */
  get key(): string | undefined {
    const key = this.keyNode;
    return this.fields["computed"] && !key?.is("Literal") ? undefined : key?.name;
  }

  get keyNode(): Node | undefined {
    return this.get(this.is("MemberExpression") ? "property" : this.is("JSXAttribute") ? "name" : "key");
  }

  /** The expression without its casts, parentheses or JSX braces. */
  get bare(): Node {
    return this.is("Cast") ? (this.get("expression")?.bare ?? this) : this;
  }

  /** The expression with them. */
  get wrapped(): Node {
    return this.parent?.is("Cast") && this.role === "expression" ? this.parent.wrapped : this;
  }

  /** Every node of the subtree, inner nodes first, so that an edit of an outer node can take their edits along. */
  descendants(found: Node[] = []): Node[] {
    for (const child of this.children) child.descendants(found);
    found.push(this);
    return found;
  }

  closest(test: (node: Node) => boolean): Node | undefined {
    return test(this) ? this : this.parent?.closest(test);
  }
}

export function isFunction(node: Node): boolean {
  return /Function(Declaration|Expression)$|^(Object|Class|ClassPrivate)Method$/.test(node.type);
}

/** Whether evaluating an expression may change something. */
export function hasEffects(node: Node): boolean {
  if (/^(Call|New|Assignment|Update|Await|Yield|TaggedTemplate)Expression$/.test(node.type)) return true;
  return !isFunction(node) && node.children.some(hasEffects);
}

export function isIdentifier(text: string): boolean {
  return /^[A-Za-z_$][\w$]*$/.test(text);
}
