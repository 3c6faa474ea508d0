#pragma once

#include "recipes/enzyme/rules/rewriter.h"

namespace regreen::enzyme {

// mountWithIntl becomes renderWithIntl, and basket becomes renderBasket.
std::string name_of_copy(std::string_view name, std::string_view prefix = "render");

struct HelperCopy {
  std::string name;
  std::string module_text;  // the helper's module with the copy
  bool needs_helpers_module = false;
};

// Other test files may still need an Enzyme helper, so its module gains a Testing Library version. `module_text` is
// that module as it is now. Returns nothing if the helper does more with a wrapper than make it.
std::optional<HelperCopy> copy_of_helper(const RewriteContext& context, const Binding& imported,
                                         const std::string& module_text, bool is_controlled);

}  // namespace regreen::enzyme
