// Matchers that Vitest lacks or reads differently. Those that are only looser are left to strict_matchers.mjs.

#include "recipes/vitest/rules/rule_list.h"

namespace regreen::vitest {
namespace {

constexpr std::string_view kErrorSerializer = R"(// The snapshots of thrown errors in this file hold only the message.
expect.addSnapshotSerializer({
  test: (value) => value instanceof Error,
  serialize: (error, config, indentation, depth, refs, print) =>
    depth === 0 ? print(error.message, config, indentation, depth, refs) : `[${error}]`,
});
)";

bool is_matcher_call(const JestFile& file, const js::Call& call) {
  Node subject = call.object;
  while (subject.kind() == "member_expression") subject = subject.field("object");
  return file.api_name(js::call_at(subject).callee) == "expect";
}

}  // namespace

void rewrite_matchers(JestFile& file) {
  static const std::map<std::string_view, std::string> aliases = {{"lastCalledWith", "toHaveBeenLastCalledWith"},
                                                                  {"lastReturnedWith", "toHaveLastReturnedWith"},
                                                                  {"nthCalledWith", "toHaveBeenNthCalledWith"},
                                                                  {"nthReturnedWith", "toHaveNthReturnedWith"}};
  for (const auto& call : file.calls()) {
    if (!is_matcher_call(file, call)) continue;
    if (const auto alias = aliases.find(call.name); alias != aliases.end())
      file.replace(call.callee.field("property").span(), alias->second);
    // For Jest every message contains "", and for Vitest only an empty one does.
    if (js::is_one_of(call.name, {"toThrow", "toThrowError"}) && js::string_value(call[0]) == "")
      file.replace(call.node.field("arguments").span(), "()");
    if (call.name.starts_with("toThrowErrorMatching") && !contains(file.source().text(), "addSnapshotSerializer"))
      file.add_preamble(std::string(kErrorSerializer));
  }
}

}  // namespace regreen::vitest
