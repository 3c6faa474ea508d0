#include "recipes/speedup/rules/example_scope.h"

#include <algorithm>

#include "base/regex.h"

namespace regreen::speedup {
namespace {

bool has_lines_to_itself(const Node& node, const Source& source) {
  const Span lines = whole_lines(source.text(), node.span());
  const std::string_view after = trim(source.text({node.span().end, lines.end}));
  return trim(source.text({lines.begin, node.span().begin})).empty() && (after.empty() || after.starts_with('#'));
}

// Indenting would change a text that spans lines.
bool can_be_nested(const Part& example) {
  bool has_long_text = false;
  example.call.walk([&](const Node& node) {
    has_long_text |=
        node.kind() == "heredoc_beginning" || (node.kind() == "string_content" && contains(node.text(), "\n"));
    return true;
  });
  return !has_long_text && example.call.parent().parent() == example.group->block() &&
         has_lines_to_itself(example.call, *example.source);
}

bool is_written_plainly(const Part& part) {
  static const Regex let(R"((let|subject)!?)");
  const auto arguments = arguments_of(part.call);
  const bool is_plain = part.role == Role::let
                            ? let.matches(part.method()) && arguments.size() <= 1 && !part.name.empty()
                            : part.method() == "before" &&
                                  Regex(R"(\(?(:each|:example)?\)?)").matches(part.call.field("arguments").text());
  bool depends_on_place = false;
  part.block().walk([&](const Node& node) {
    depends_on_place |= node.kind() == "heredoc_beginning" || node.kind() == "super";
    return true;
  });
  return is_plain && !depends_on_place && !part.block().field("parameters") &&
         part.call.parent().parent() == part.group->block() && has_lines_to_itself(part.call, *part.source);
}

// Shared examples are not edited, since an edit that suits one including group may not suit the others.
bool is_editable(const Part* group, const Spec& spec) {
  if (!spec.owns(group) || group->statements().empty()) return false;
  for (const Part* outer = group; outer != nullptr; outer = outer->group) {
    if (!Regex("describe|context|feature").matches(outer->method())) return false;
  }
  return group->statements().front().line() > group->block().line();
}

}  // namespace

bool is_movable(const Part* part, const Spec& spec) {
  return spec.owns(part) && part->group != nullptr && is_editable(part->group, spec) && is_written_plainly(*part);
}

// A copy could not see the parameters of the shared context.
bool can_be_overridden(const Part* part) {
  return part != nullptr && part->role == Role::let && part->group != nullptr &&
         part->group->method().starts_with("shared_") && !part->group->block().field("parameters") &&
         is_written_plainly(*part);
}

ExampleScope::ExampleScope(const SetupIndex::IndexedExample& indexed_example)
    : indexed_example_(&indexed_example),
      places_(indexed_example.execution.run().groups_around(indexed_example.execution.example())) {
  const SpecRun& run = indexed_example.execution.run();
  for (const Place* place : places_) {
    const Part* group = run.part_of(*place, Role::group);
    groups_.push_back(is_editable(group, run.spec_files->target()) && depth_of(group) < 0 ? group : nullptr);
  }
  const Example& example = indexed_example.execution.example();
  const Part* own = run.part_of({.file = example.file, .line = example.line}, Role::example);
  if (own != nullptr && own->group != nullptr && own->group == groups_.back() && can_be_nested(*own))
    groups_.push_back(own);
  for (const auto& [setup, occurrence] : indexed_example.occurrences) {
    const std::string& name = occurrence.step->name;
    if (name.empty() || declarations_.contains(name)) continue;
    for (const Place* place : run.declarations(name, id()))
      declarations_[name].emplace_back(speedup::depth_of(place->group), run.part_of(*place, Role::let));
  }
}

const Occurrence* ExampleScope::occurrence(int setup) const {
  const auto found = occurrences().find(setup);
  return found != occurrences().end() ? &found->second : nullptr;
}

const Occurrence* ExampleScope::occurrence(const std::string& name) const {
  const Occurrence* outermost = nullptr;
  for (const auto& [setup, candidate] : occurrences()) {
    if (candidate.step->name == name && (outermost == nullptr || candidate.step->id < outermost->step->id))
      outermost = &candidate;
  }
  return outermost;
}

bool ExampleScope::allows_shared_rows() const {
  const Example& example = execution().example();
  return example.is_isolated && (!example.loads_fixtures || execution().run().trace.shares_fixtures);
}

int ExampleScope::depth_of(const Part* group) const {
  const auto found = std::ranges::find(groups_, group);
  return group != nullptr && found != groups_.end() ? static_cast<int>(found - groups_.begin()) : -1;
}

const std::vector<std::pair<int, const Part*>>& ExampleScope::declarations(const std::string& name) const {
  static const std::vector<std::pair<int, const Part*>> none;
  const auto found = declarations_.find(name);
  return found != declarations_.end() ? found->second : none;
}

ExampleScope::Provider ExampleScope::provider(const Plan& plan, const std::string& name) const {
  const auto& all = declarations(name);
  const auto kept =
      std::ranges::find_if(all, [&](const auto& candidate) { return !plan.merged.contains(candidate.second); });
  const int declared = kept != all.end() ? kept->first : -1;
  for (int depth = static_cast<int>(groups_.size()) - 1; depth >= std::max(declared, 0); --depth) {
    const auto group = plan.groups.find(groups_[depth]);
    if (group == plan.groups.end()) continue;
    if (const auto entry = group->second.find(name); entry != group->second.end()) return {depth, &entry->second};
  }
  return {declared};
}

bool ExampleScope::shares(const Plan& plan, const Step& step) const {
  return std::ranges::any_of(occurrences(), [&](const auto& entry) {
    return entry.second.step == &step && shared_entry(plan, entry.second) != nullptr;
  });
}

const Entry* ExampleScope::shared_entry(const Plan& plan, const Occurrence& occurrence) const {
  const Entry* entry = occurrence.part != nullptr ? provider(plan, key_of(*occurrence.part)).entry : nullptr;
  return entry != nullptr && entry->is_shared ? entry : nullptr;
}

}  // namespace regreen::speedup
