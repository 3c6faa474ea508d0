import type { Step } from "./code";
import { originOf, type Reference, refersTo } from "./references";
import { isTaken, renameKey, replaceUse, usesOf } from "./scopes";

/** A method or a field that has a new name. */
export interface MemberRename {
  from: Reference;
  to: string;
  /** Classes, objects and interfaces that define a member of the old name change too. */
  renamesDefinitions?: boolean;
  /** In `const { old } = x`, the variable gets the new name too. */
  renamesVariables?: boolean;
}

export function renameMembers(renames: MemberRename[]): Step {
  return (code) => {
    for (const node of code.nodes.filter((item) => item.key !== undefined && !item.is("JSXAttribute"))) {
      const isPattern = node.parent?.is("ObjectPattern");
      const isAccess = isPattern || node.is("MemberExpression");
      const rename = renames.find((item) => (isAccess || item.renamesDefinitions) && refersTo(node, item.from));
      if (!rename) {
        const namesake = node.role === "callee" && renames.find(({ from }) => from.name.endsWith(`().${node.key}`));
        const module = originOf(node)?.source?.name ?? ".";
        if (namesake && module.startsWith(".")) code.report(node, `this may be \`${namesake.from.name}\``);
        continue;
      }
      const variable = isPattern && node.fields["shorthand"] ? node.get("value") : undefined;
      const isExported = node.parent?.parent?.parent?.role === "declaration";
      if (rename.renamesVariables && variable?.is("Identifier") && !isExported && !isTaken(code, rename.to)) {
        for (const use of usesOf(code, variable)) replaceUse(code, use, rename.to);
        code.replace(node, rename.to);
      } else renameKey(code, node, rename.to);
    }
  };
}
