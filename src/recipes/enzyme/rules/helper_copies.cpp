#include "recipes/enzyme/rules/helper_copies.h"

#include "base/regex.h"
#include "recipes/enzyme/instrument_tests.h"
#include "recipes/enzyme/rules/helpers_module.h"
#include "recipes/enzyme/rules/preamble.h"

namespace regreen::enzyme {

std::string name_of_copy(std::string_view name, std::string_view prefix) {
  std::string rest(name);
  Regex("^((mount|shallow|render)(ed)?|create|make|build|get)").replace_first(rest, "");
  const std::string copy = std::string(prefix) + capitalised(rest);
  return copy == name ? copy + "ToDom" : rest.empty() ? copy + "Element" : copy;
}

std::optional<HelperCopy> copy_of_helper(const RewriteContext& context, const Binding& imported,
                                         const std::string& module_text, bool is_controlled) {
  const TestFile module(context.original.file.module_of(imported)->path(), module_text, context.original.file.reader());
  const Binding* helper = module.bindings().visible(imported.imported_name(), module.root());
  const Node statement = helper != nullptr ? js::statement_around(helper->name) : Node();
  if (statement.kind() != "export_statement") return std::nullopt;
  const std::string name = name_of_copy(imported.imported_name(), is_controlled ? "renderComponent" : "render");
  if (module.bindings().visible(name, module.root()) != nullptr) return HelperCopy{name, module_text};

  // The helper has no recording, so only its render calls can be rewritten.
  const RunResult unrecorded{.loaded = context.original.recording.loaded, .has_jest_dom = true};
  const RewriteContext module_context({module, unrecorded, context.original.packages});
  Renderings renderings;
  for (const auto& call : js::calls_in(statement)) {
    if (may_call_wrapper(call) ||
        (!module.comes_from_enzyme(call.callee) && !call.object && module_context.touches_wrappers(call.callee)))
      return std::nullopt;
    if (is_controlled) renderings.controlled.insert(site_of(call.callee));
  }
  const std::map<const Binding*, std::string> new_names = {{helper, name}};
  Rewriter rewriter(module_context, {{}, QueryStrategy::literal, renderings, new_names});
  const Rewrite copy = rewriter.print(statement);
  if (!copy) return std::nullopt;
  const std::string text = fmt::format("{}\n\n{}\n", trim(module_text), *copy);
  const std::string helpers_path = helpers_module_for(context).path;
  return HelperCopy{name, with_preamble(module_context, text, rewriter.needs, helpers_path, Imports::separate),
                    !rewriter.needs.helpers.empty()};
}

}  // namespace regreen::enzyme
