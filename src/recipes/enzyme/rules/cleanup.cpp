#include "recipes/enzyme/rules/cleanup.h"

#include <algorithm>

namespace regreen::enzyme {

Node cleanup_around(const TestFile& file, const Node& node) {
  for (const auto& hook : file.hooks()) {
    const Node body = js::unwrapped(hook[0]).field("body");
    if (!hook.name.starts_with("after") || !body.holds(node)) continue;
    for (const auto& part : body.kind() == "statement_block" ? body.named_children() : Nodes{body}) {
      const std::vector<Call> calls = js::calls_in(part);
      const auto only_unmounts = [](const Call& call) {
        return js::is_one_of(call.name, {"unmount", "detach", "exists"});
      };
      if (part.holds(node) && !calls.empty() && std::ranges::all_of(calls, only_unmounts)) return part;
    }
  }
  return {};
}

}  // namespace regreen::enzyme
