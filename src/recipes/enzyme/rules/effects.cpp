#include "recipes/enzyme/rules/effects.h"

#include <algorithm>

#include "base/regex.h"
#include "recipes/enzyme/rules/helpers_module.h"

namespace regreen::enzyme {

SilencedEffects silenced_effects(const RewriteContext& context, int site) {
  const TestFile& test = context.original.file;
  const Nodes names = js::names_in(js::opening_of(js::unwrapped(context.uses.rendering_at(site)[0])).field("name"));
  const Binding* rendered = test.binding_of(names.empty() ? Node() : names.front());
  const TestFile* component = rendered != nullptr ? test.module_of(*rendered) : nullptr;
  if (component == nullptr) return {};

  Nodes code;
  for (const auto& call : js::calls_in(component->root())) {
    if (js::is_one_of(call.name, {"useEffect", "useLayoutEffect"})) code.push_back(call[0]);
  }
  SilencedEffects silenced;
  const auto add = [&](const std::string& statement) {
    if (!has(silenced.statements, statement)) silenced.statements.push_back(statement);
  };
  const std::string_view pending = "() => new Promise(() => {})";
  for (std::size_t next = 0; next < code.size(); ++next) {
    for (const auto& call : js::calls_in(code[next])) {
      const Binding* callee = component->binding_of(call.object ? call.object : call.callee);
      const std::string module = callee != nullptr ? callee->module() : "";
      if (callee == nullptr && call.name == "fetch") {
        add(fmt::format("global.fetch = jest.fn({})", pending));
      } else if (module.starts_with('.') && (!call.object || callee->imported_name() == "*")) {
        const std::string specifier = specifier_for(fs::path(component->path()).parent_path() / module, test.path());
        std::string name = fs::path(module).stem();
        Regex(R"(\W)").replace_all(name, "");
        silenced.imports.insert({name + "Module", specifier, "*"});
        add(fmt::format("jest.spyOn({}Module, {}).mockImplementation({})", name,
                        context.quoted(call.object ? std::string(call.name) : callee->imported_name()), pending));
      } else if (callee != nullptr && module.empty() && callee->initial() &&
                 std::ranges::count(code, callee->initial()) == 0) {
        code.push_back(callee->initial());
      }
    }
  }
  return silenced;
}

}  // namespace regreen::enzyme
