#include "recipes/enzyme/rules/inlined_helpers.h"

#include <algorithm>

#include "base/regex.h"
#include "recipes/enzyme/rules/helpers_module.h"
#include "recipes/enzyme/rules/preamble.h"
#include "recipes/enzyme/rules/tidy.h"

namespace regreen::enzyme {
namespace {

// Tells a copy from the import of the same name, until only one of the two is left.
constexpr std::string_view kInlined = "__inlined";

using BindingList = std::vector<const Binding*>;

// `start`, and the bindings at the top of its file that it refers to by way of those that `is_followed`.
BindingList reached_from(const TestFile& file, const Binding& start,
                         const std::function<bool(const Binding&)>& is_followed) {
  BindingList reached = {&start};
  for (std::size_t next = 0; next < reached.size(); ++next) {
    if (!reached[next]->module().empty() || (next > 0 && !is_followed(*reached[next]))) continue;
    for (const auto& name : js::names_in(reached[next]->declaration)) {
      const Binding* binding = file.binding_of(name);
      if (binding != nullptr && binding->scope == file.root() && std::ranges::count(reached, binding) == 0)
        reached.push_back(binding);
    }
  }
  return reached;
}

BindingList reached_from(const TestFile& file, const Binding& start) {
  return reached_from(file, start, [](const Binding& /*binding*/) { return true; });
}

bool calls_wrapper_methods(const TestFile& module, const Binding& helper) {
  return std::ranges::any_of(reached_from(module, helper), [](const Binding* binding) {
    return binding->module().empty() && std::ranges::any_of(js::calls_in(binding->declaration), may_call_wrapper);
  });
}

class Inliner {
 public:
  explicit Inliner(const Original& original) : context_(original), test_(original.file) {}

  std::optional<std::string> text() {
    for (const auto& imported : test_.bindings().all()) {
      const TestFile* module = test_.module_of(imported);
      const Binding* helper =
          module != nullptr ? module->bindings().visible(imported.imported_name(), module->root()) : nullptr;
      if (helper != nullptr && imported.name.text() == helper->name.text() && helper->module().empty() &&
          is_test_support(module->path(), module->text()) && needs_copy(imported, *module, *helper))
        add(imported, *module, *helper);
    }
    if (copies_.empty()) return std::nullopt;

    Edits edits;
    for (const auto& [helper, module] : copies_) {
      const Binding* imported = test_.bindings().visible(helper->name.text(), test_.root());
      for (const auto& read : imported != nullptr ? imported->reads : Nodes())
        edits.push_back({read.span(), renamed(read)});
    }
    std::map<std::pair<std::string, std::size_t>, std::string> in_order;
    for (const auto& [helper, module] : copies_)
      in_order[{module->path(), helper->name.span().begin}] = copy_of(*helper, *module);
    const std::size_t end = whole_lines(test_.text(), last_import().span()).end;
    edits.push_back({{end, end}, ""});
    for (const auto& [place, copy] : in_order) edits.back().text += "\n" + copy + "\n";
    return with_preamble(context_, apply_edits(test_.text(), edits), needs_, "", Imports::merged);
  }

 private:
  // A helper that only renders has other rules, which keep it in its module or drop it.
  bool needs_copy(const Binding& imported, const TestFile& module, const Binding& helper) const {
    return std::ranges::any_of(imported.reads, [&](const Node& read) {
      const WrapperAccess* use = context_.uses.first_in(read);
      if (use == nullptr) return test_.comes_from_enzyme(imported) && js::call_at(read.parent());
      return use->member == "argument" ||
             (!use->renders_argument && (use->is_shallow || calls_wrapper_methods(module, helper)));
    });
  }

  // Adds nothing if a name would conflict, or if the helper keeps state in its module.
  void add(const Binding& imported, const TestFile& module, const Binding& helper) {
    const auto is_copied = [&](const Binding& binding) {
      const auto is_enzymes = [&](const Binding* other) { return module.comes_from_enzyme(*other); };
      return binding.module().empty() &&
             (&binding == &helper || js::statement_around(binding.name).kind() != "export_statement" ||
              calls_wrapper_methods(module, binding) || std::ranges::any_of(reached_from(module, binding), is_enzymes));
    };
    auto copies = copies_;
    Needs needs = needs_;
    for (const Binding* binding : reached_from(module, helper, is_copied)) {
      const std::string name(binding->name.text()), from = binding->module();
      const Import import{name,
                          from.empty() ? imported.module()
                          : from.starts_with('.')
                              ? specifier_for(fs::path(module.path()).parent_path() / from, test_.path())
                              : from,
                          from.empty() ? name : binding->imported_name()};
      const Binding* own = test_.bindings().visible(name, test_.root());
      if (!binding->assignments.empty() || (own != nullptr && own->imported_name() != import.exported) ||
          (own != nullptr && own->module().empty()))
        return;
      is_copied(*binding) ? void(copies[binding] = &module) : void(needs.imports.insert(import));
    }
    copies_ = std::move(copies);
    needs_ = std::move(needs);
  }

  static std::string renamed(const Node& name) {
    return fmt::format(fmt::runtime(name.kind().starts_with("shorthand") ? "{0}: {0}{1}" : "{0}{1}"), name.text(),
                       kInlined);
  }

  std::string copy_of(const Binding& helper, const TestFile& module) const {
    const std::string code = helper.declaration.rewritten([&](const Node& node) {
      return copies_.contains(module.bindings().of(node)) ? std::optional(renamed(node)) : std::nullopt;
    });
    const Node comment = js::statement_around(helper.name).previous();
    return (comment.text().starts_with("/**") ? std::string(comment.text()) + "\n" : "") +
           (helper.declaration.kind() == "variable_declarator" ? "const " + code + context_.semicolon : code);
  }

  Node last_import() const {
    Node last;
    for (const auto& binding : test_.bindings().all()) {
      const Node statement = js::statement_around(binding.name);
      if (!binding.module().empty() && binding.scope == test_.root() && statement.span().end > last.span().end)
        last = statement;
    }
    return last;
  }

  const RewriteContext context_;
  const TestFile& test_;
  std::map<const Binding*, const TestFile*> copies_;  // each with its module
  Needs needs_;
};

}  // namespace

std::optional<std::string> with_helpers_inlined(const Original& original) { return Inliner(original).text(); }

std::string with_names_as_imported(const std::string& text) { return replace_all(text, kInlined, ""); }

std::string with_helpers_imported_again(const Original& original, const TestFile& inlined, std::string text) {
  const TestFile file(inlined.path(), text);
  const auto is_unchanged = [&](const Binding* binding) {
    const Binding* old = inlined.bindings().visible(binding->name.text(), inlined.root());
    return old != nullptr && (!binding->module().empty() || old->declaration.text() == binding->declaration.text());
  };
  Edits edits;
  Needs needs;
  for (const auto& imported : original.file.bindings().all()) {
    const std::string name(imported.name.text());
    const Binding* copy = file.bindings().visible(name + std::string(kInlined), file.root());
    if (copy == nullptr || imported.module().empty() || !std::ranges::all_of(reached_from(file, *copy), is_unchanged))
      continue;
    for (const auto& read : copy->reads) edits.push_back({read.span(), name});
    needs.imports.insert({name, imported.module(), name});
  }
  text = tidied(RewriteContext(original), apply_edits(text, edits), needs, {}, false);
  return with_names_as_imported(text);
}

}  // namespace regreen::enzyme
