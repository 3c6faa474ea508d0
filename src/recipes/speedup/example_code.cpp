#include "recipes/speedup/example_code.h"

#include <algorithm>

#include "base/regex.h"

namespace regreen::speedup {
namespace {

Node inner_of(const Node& node) {
  if (node.kind().ends_with("assignment")) return node.field("left");
  return node.field(node.kind() == "element_reference" ? "object" : "receiver");
}

std::vector<Node> expectations_at(const Source& source, int line) {
  static const Regex verb("to|not_to|to_not|should|should_not");
  std::vector<Node> found;
  source.root().walk([&](const Node& node) {
    if (node.line() > line || node.line() + std::ranges::count(node.text(), '\n') < line) return false;
    if (verb.matches(node.field("method").text())) found.push_back(node);
    return true;
  });
  return found;
}

bool is_read_in_memory(const Node& use) {
  const std::string_view method = use.parent().field("method").text();
  const bool is_read = use.parent().field("receiver") == use ||
                       Regex("expect|change").matches(use.parent().parent().field("method").text());
  return is_read && method != "reload" && method != "id";
}

}  // namespace

Node root_of(Node node) {
  while (const Node inner = inner_of(node)) node = inner;
  return node;
}

bool is_constant_or_global(const Node& node) {
  return node.kind() == "constant" || node.kind() == "scope_resolution" || node.kind() == "global_variable" ||
         node.text() == "described_class";
}

bool runs_sql(const Example& example, Node chain, const std::string& file) {
  for (; chain; chain = inner_of(chain)) {
    for (int line = chain.line(); line <= chain.line() + std::ranges::count(chain.text(), '\n'); ++line) {
      if (has(example.callers, fmt::format("{}:{}:{}", file, line, chain.field("method").text()))) return true;
    }
  }
  return false;
}

bool reads_in_memory(const SpecRun& run, const Check& check, std::string_view name) {
  bool reads = false;
  for (const auto& expectation : expectations_at((*run.spec_files)[check.file].source(), check.line)) {
    // With `expect { }`, the read is in the matcher, as in `change { user.name }`.
    const Node target = expectation.field("receiver");
    const bool of_block = static_cast<bool>(target.field("block"));
    (of_block ? expectation : target).walk([&](const Node& node) {
      reads |= node.text() == name && is_read_in_memory(node);
      return !of_block || node != target;
    });
  }
  return reads;
}

}  // namespace regreen::speedup
