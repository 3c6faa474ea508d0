#pragma once

#include "cli/program.h"

namespace regreen {

inline std::string transform(const std::string& body) {
  return "import type { API, FileInfo } from 'jscodeshift';\nexport default function transform(file: FileInfo, api: "
         "API): string {\n"
         "const j = api.jscodeshift; const root = j(file.source);\n" +
         body + "\nreturn root.toSource(); }\n";
}

inline const std::string kRename =
    "root.find(j.MemberExpression, { property: { name: 'fetchAll' } }).forEach((path) => { path.node.property = "
    "j.identifier('list'); });";

class Workshop : public Sandbox {
 public:
  Workshop(const std::string& extension, const std::string& input, const std::string& output,
           const std::string& variations)
      : Sandbox({{"mod/description.md", "Do as the example does.\n"},
                 {"mod/example-input" + extension, input},
                 {"mod/example-output" + extension, output},
                 {"src/other.js", "export const other = users.first();\n"},
                 {".gitignore", "node_modules\n"}}) {
    if (!variations.empty()) write("mod/input-variations.md", variations);
    // Without Jest and Vitest, so that its tests run under node --test.
    must(make_folders(root() / "node_modules/@types"));
    for (const char* name : {"jscodeshift", "@types/jscodeshift", "typescript", "prettier"})
      fs::create_directory_symlink(source_folder() / "node_modules" / name, root() / "node_modules" / name);
    commit();
  }

  explicit Workshop(const std::string& variations = "```ts\nconst n = <number>db.fetchAll().length;\n```\n")
      : Workshop(".ts", "users.fetchAll();\n", "users.list()\n", variations) {}

  Ran ask(const std::vector<Json>& replies, Strings arguments = {"codemod", "mod"}) const {
    append(arguments, replaying(*this, replies));
    arguments.emplace_back("--json");
    return regreen(*this, arguments);
  }

  // What is wrong with a codemod.
  Strings faults_of(const std::string& body, const Strings& flags = {}) const {
    write("mod/codemod.js",
          "module.exports = (file, api) => {\nconst j = api.jscodeshift; const root = j(file.source);\n" + body +
              "\nreturn root.toSource(); };\n");
    Strings arguments = {"verify", "codemod", "mod", "--json"};
    append(arguments, flags);
    Strings faults;
    const Json task = regreen(*this, arguments).task();
    for (const auto& reason : task.at("reasons")) {
      if (reason["check"] != "prettier") faults.push_back(reason["message"]);
    }
    return faults;
  }
};

}  // namespace regreen
