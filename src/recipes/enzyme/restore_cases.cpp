#include "recipes/enzyme/restore_cases.h"

#include <algorithm>

#include "judge/changed_file.h"
#include "propose/saved_text.h"
#include "recipes/enzyme/moved_hooks.h"
#include "recipes/javascript/stored_snapshots.h"

namespace regreen::enzyme {
namespace {

// An objection to a hook or a helper is about every case that uses it.
bool is_objected_to(const TestFile& file, const Case& test, const Findings& objections) {
  return std::ranges::any_of(objections, [&](const Finding& objection) {
    return objection.path == file.path() && std::ranges::any_of(file.code_of(test), [&](const Node& part) {
             return part.kind() != "import_statement" && is_on_line(file, part, objection.line);
           });
  });
}

// Copies cases from `source` over their counterparts in `target`.
class CaseRestorer {
 public:
  CaseRestorer(const TestFile& source, const TestFile& target) : source_(source), target_(target) {}

  void restore(const Case& original, const Case& replaced) {
    edits_.push_back({replaced.node().span(), with_lost_hooks(original, replaced)});
    for (const auto& part : source_.code_of(original)) {
      for (const auto& name : part.kind() == "import_statement" ? Nodes() : js::names_in(part)) {
        const Binding* binding = source_.binding_of(name);
        if (binding != nullptr && binding->scope.holds(original.node()) && !binding->is_parameter &&
            target_.bindings().visible(name.text(), replaced.node()) == nullptr)
          declare(*binding, original, replaced);
      }
    }
  }

  std::string text() const {
    Edits edits = edits_;
    for (const auto& [offset, statements] : insertions_) {
      std::string text;
      for (const auto& [position, statement] : statements) text += statement;
      edits.insert(edits.begin(), {{offset, offset}, text});
    }
    return apply_edits(target_.text(), edits);
  }

 private:
  // The other cases need the hooks as they are now, so the case runs the old hooks' statements itself.
  std::string with_lost_hooks(const Case& original, const Case& replaced) const {
    Strings kept;
    for (const auto& hook : before_each_hooks_of(target_, replaced)) kept.push_back(canonical(hook.node));
    std::string set_up;
    for (const auto& hook : before_each_hooks_of(source_, original)) {
      const Node body = js::unwrapped(hook[0]).field("body");
      if (has(kept, canonical(hook.node)) || !body) continue;
      const std::string indentation = source_.indentation_at(original.node()) + "  ";
      for (const auto& statement : body.kind() == "statement_block" ? body.named_children() : Nodes{body}) {
        set_up += fmt::format("\n{}{}{}", indentation,
                              reindent(statement.text(), source_.indentation_at(statement), indentation),
                              statement == body ? ";" : "");
      }
    }
    std::string text(original.node().text());
    if (original.body().kind() == "statement_block")
      text.insert(original.body().span().begin + 1 - original.node().span().begin, set_up);
    return text;
  }

  void declare(const Binding& binding, const Case& original, const Case& replaced) {
    if (binding.declaration.kind() == "import_statement") return add_import(binding);
    // The declaration goes before the first test or group of the block that corresponds to its own.
    const Node statement = js::statement_around(binding.name);
    Node from = original.node(), to = replaced.node();
    while (from && to && from.parent() != statement.parent()) from = from.parent(), to = to.parent();
    if (!to) return;
    const auto holds_case = [&](const Node& other) {
      return std::ranges::any_of(target_.cases(), [&](const Case& test) { return other.holds(test.node()); });
    };
    const Nodes siblings = to.parent().named_children();
    const auto first = std::ranges::find_if(siblings, holds_case);
    if (first == siblings.end()) return;
    insertions_[first->span().begin][statement.span().begin] =
        fmt::format("{}\n\n{}", statement.text(), target_.indentation_at(*first));
  }

  void add_import(const Binding& binding) {
    const Node specifier = binding.name.parent();
    const Nodes imports = js::all_of_kind(target_.root(), "import_statement");
    for (const auto& statement : specifier.kind() == "import_specifier" ? imports : Nodes()) {
      const Nodes names = js::all_of_kind(statement, "import_specifier");
      if (names.empty() || js::string_value(statement.field("source")) != binding.module()) continue;
      insertions_[names.back().span().end][specifier.span().begin] = fmt::format(", {}", specifier.text());
      return;
    }
    const std::size_t position = binding.declaration.span().begin;
    if (imports.empty())
      insertions_[0][position] = fmt::format("{}\n", binding.declaration.text());
    else
      insertions_[end_of_import_before(binding, imports)][position] = fmt::format("\n{}", binding.declaration.text());
  }

  // Keeps the order of the imports.
  std::size_t end_of_import_before(const Binding& binding, const Nodes& imports) const {
    const std::string_view previous = binding.declaration.previous().field("source").text();
    const auto same =
        std::ranges::find(imports, previous, [](const Node& node) { return node.field("source").text(); });
    return (same != imports.end() ? *same : imports.front()).span().end;
  }

  const TestFile& source_;
  const TestFile& target_;
  Edits edits_;
  std::map<std::size_t, std::map<std::size_t, std::string>> insertions_;  // by offset in `target_`, then in `source_`
};

// The edit that removes an import or a declaration, if that can be done without touching another name.
std::optional<Edit> removal_of(const TestFile& file, const Binding& binding) {
  const Node statement = js::statement_around(binding.name);
  const auto is_declared_there = [&](const Binding& other) {
    return other.scope == binding.scope && statement.holds(other.name);
  };
  if (std::ranges::count_if(file.bindings().all(), is_declared_there) == 1) {
    const Span lines = whole_lines(file.text(), statement.span());
    return Edit{trim(file.source().text(lines)) == statement.text() ? lines : statement.span(), ""};
  }
  const Node specifier = binding.name.parent();
  if (specifier.kind() != "import_specifier") return {};
  const Nodes names = specifier.parent().named_children();
  const auto at = std::ranges::find(names, specifier);
  if (at != names.begin()) return Edit{{std::prev(at)->span().end, specifier.span().end}, ""};
  return Edit{{specifier.span().begin, names.size() > 1 ? names[1].span().begin : specifier.span().end}, ""};
}

// Removes the imports and helper functions that are unused in `text`, except those that `source` leaves unused too.
std::string without_unused_names(const TestFile& source, std::string text) {
  std::set<std::string_view> kept = {"React"};  // JSX uses React without naming it
  for (const auto& binding : source.bindings().all()) {
    if (binding.reads.empty()) kept.insert(binding.name.text());
  }
  while (true) {
    const TestFile file(source.path(), text);
    std::optional<Edit> removal;
    for (const auto& binding : file.bindings().all()) {
      const bool has_no_effect = binding.declaration.kind() == "import_statement" ||
                                 js::is_function(binding.initial() ? binding.initial() : binding.declaration);
      if (!removal && has_no_effect && !binding.is_parameter && binding.reads.empty() && binding.assignments.empty() &&
          !kept.contains(binding.name.text()) && file.case_around(binding.name.span()) == nullptr)
        removal = removal_of(file, binding);
    }
    if (!removal) return text;
    text = apply_edits(text, {*removal});
  }
}

// The stored snapshots of `cases`. A snapshot's key is its test's full name, then an optional hint, then a number.
std::map<std::string, std::string> snapshots_of(const std::vector<const Case*>& cases, const std::string& stored) {
  std::map<std::string, std::string> snapshots = snapshots_in(stored);
  std::erase_if(snapshots, [&](const auto& snapshot) {
    const std::string name = snapshot.first.substr(0, snapshot.first.rfind(' '));
    return std::ranges::none_of(cases, [&](const Case* test) {
      const std::string title = replace_all(test->title, " > ", " ");
      return name == title || name.starts_with(title + ": ");
    });
  });
  return snapshots;
}

}  // namespace

Result<std::optional<ChangeSet>> restore_rejected_cases(Migration& migration, const ChangeSet& best,
                                                        const Attempt& rejected) {
  const Reader read_best = migration.reader(best), read_rejected = migration.reader(rejected.change);
  const TestFile source(migration.path, decoded(read_best(migration.path).value_or("")), read_best);
  const TestFile target(migration.path, decoded(read_rejected(migration.path).value_or("")), read_rejected);
  const std::vector<const Case*> originals = successors(target, source);
  CaseRestorer restorer(source, target);
  std::vector<const Case*> restored;
  for (const auto& test : target.cases()) {
    const Case* original = originals[test.index];
    if (original == nullptr || !is_objected_to(target, test, rejected.verdict.objections)) continue;
    restorer.restore(*original, test);
    restored.push_back(original);
  }
  if (restored.empty()) return std::nullopt;
  const TestFile result(migration.path, without_unused_names(source, restorer.text()), read_rejected);
  const bool gains = check_progress(migration, result).score > check_progress(migration, source).score;
  TRY(migration.files.check());
  if (!gains) return std::nullopt;

  ChangeSet change = rejected.change;
  const auto write = [&](const std::string& path, const std::string& text) -> Result<> {
    auto& file = change.at(path);
    file.after = TRY(encoded_like(text, file.after.value_or("")));
    if (file.after == file.before) change.erase(path);
    return {};
  };
  if (change.contains(migration.path)) TRY(write(migration.path, result.text()));
  if (const std::string path = snapshot_path_of(migration.path); change.contains(path) && change.at(path).after)
    TRY(write(path, with_snapshots(decoded(read_rejected(path).value_or("")),
                                   snapshots_of(restored, read_best(path).value_or("")))));
  return change;
}

}  // namespace regreen::enzyme
