#include "recipes/speedup/structure.h"

#include <algorithm>

#include "base/printable.h"
#include "judge/changed_file.h"
#include "testing/pairing.h"

namespace regreen::speedup {
namespace {

// A piece of code, with the Part::head() of each group around it.
struct CodeInGroups {
  std::string text;
  Strings groups;
  Node node;
  const Part* part = nullptr;
};

bool is_subsequence(const Strings& some, const Strings& all) {
  auto next = some.begin();
  for (const auto& item : all) next += next != some.end() && *next == item ? 1 : 0;
  return next == some.end();
}

// For each item of `before`, the index in `after` of the same code in the same groups. Extra enclosing groups are
// allowed.
std::vector<std::optional<std::size_t>> pair_up(const std::vector<CodeInGroups>& before,
                                                const std::vector<CodeInGroups>& after) {
  const auto keys_of = [](const std::vector<CodeInGroups>& items) {
    std::vector<TestKeys> keys;
    keys.reserve(items.size());
    for (const auto& item : items) keys.push_back({join(item.groups, "\n") + '\0' + item.text, item.text});
    return keys;
  };
  const auto keeps_its_groups = [&](std::size_t old, std::size_t now) {
    return is_subsequence(before[old].groups, after[now].groups);
  };
  return pair_by_keys(keys_of(before), keys_of(after), keeps_its_groups);
}

bool is_setup(const Part& part) { return part.role == Role::let || part.role == Role::hook; }

// A statement's tokens, without those of the parts within it.
std::string own_text(const Node& statement, const std::map<std::size_t, const Part*>& parts) {
  std::string text;
  std::size_t resume_at = 0;
  for (const auto& token : statement.tokens()) {
    const auto part = parts.find(token.span().begin);
    if (part != parts.end() && statement.holds(part->second->call))
      resume_at = std::max(resume_at, part->second->call.span().end);
    if (token.span().begin >= resume_at) text += canonical(token);
  }
  return text;
}

// Everything in a file except its lets and hooks.
std::vector<CodeInGroups> skeleton_of(const Spec& spec) {
  std::map<std::size_t, const Part*> parts;
  for (const auto& part : spec.parts()) parts.emplace(part.call.span().begin, &part);
  std::vector<CodeInGroups> skeleton;
  const auto add_statements = [&](const std::vector<Node>& statements, const Strings& groups) {
    for (const auto& statement : statements) {
      const std::string text = is_test_prof_require(statement) ? "" : own_text(statement, parts);
      if (!text.empty()) skeleton.push_back({text, groups, statement});
    }
  };
  add_statements(spec.source().root().named_children(), {});
  for (const auto& part : spec.parts()) {
    Strings groups;
    for (const Part* group = part.group; group != nullptr; group = group->group)
      groups.insert(groups.begin(), group->head());
    if (!is_setup(part)) skeleton.push_back({part.head() + part.body, groups, part.call, &part});
    groups.push_back(part.head());
    if (part.role == Role::group) add_statements(part.statements(), groups);
  }
  return skeleton;
}

bool is_plain_group(const Part* part) {
  if (part == nullptr || part->group == nullptr || (part->method() != "context" && part->method() != "describe"))
    return false;
  const auto arguments = arguments_of(part->call);
  return arguments.empty() || (arguments.size() == 1 && arguments.front().kind() == "string");
}

std::string first_line_of(const Node& node) { return excerpt(node.text().substr(0, node.text().find('\n')), 100); }

Findings check_no_new_work(const SpecRun& original, const Spec& after) {
  Strings known;
  for (const auto& part : original.spec_files->target().parts()) append(known, part.work);
  // A shared context's let may be overridden by a copy.
  for (const auto& place : original.trace.declarations) {
    if (const Part* part = original.part_of(place, Role::let)) append(known, part->work);
  }
  Findings findings;
  for (const auto& part : after.parts()) {
    const auto is_known = [&](const std::string& statement) { return has(known, statement); };
    if (std::ranges::all_of(part.work, is_known) || (part.role == Role::let && is_one_factory_call(part))) continue;
    findings.push_back({"same-setup",
                        fmt::format("In {} there is code that the original lacks. Set-up may move, and a let may call "
                                    "a factory, but nothing else may be new.",
                                    part.label()),
                        after.source().path(), part.call.line()});
  }
  return findings;
}

std::vector<CodeInGroups> examples_of(const SpecRun& run) {
  std::vector<CodeInGroups> placed;
  for (const auto& example : run.trace.examples) {
    const Part* part = run.part_of({.file = example.file, .line = example.line}, Role::example);
    placed.push_back({part != nullptr ? part->head() + part->body : example.file});
    for (const Place* place : run.groups_around(example)) {
      if (const Part* group = run.part_of(*place, Role::group)) placed.back().groups.push_back(group->head());
    }
  }
  return placed;
}

}  // namespace

Findings check_only_setup_moved(const SpecRun& original, const Spec& after) {
  const std::string& path = after.source().path();
  const std::vector<CodeInGroups> was = skeleton_of(original.spec_files->target());
  const std::vector<CodeInGroups> now = skeleton_of(after);
  const auto pairs = pair_up(was, now);
  Findings findings;
  for (std::size_t i = 0; i < was.size(); ++i) {
    if (pairs[i]) continue;
    findings.push_back({"same-examples",
                        fmt::format("`{}`, on line {} of the original, is gone or changed. Only lets and before hooks "
                                    "may change: put it back as it was, in its groups.",
                                    first_line_of(was[i].node), was[i].node.line()),
                        path, 0, excerpt(was[i].node.text(), 600)});
  }
  for (std::size_t i = 0; findings.empty() && i < now.size(); ++i) {
    if (std::ranges::count(pairs, i) > 0 || is_plain_group(now[i].part)) continue;
    findings.push_back(
        {"same-examples",
         fmt::format("`{}` is new. Only lets, before hooks and plain groups may be added.", first_line_of(now[i].node)),
         path, now[i].node.line()});
  }
  append(findings, check_no_new_work(original, after));
  return findings;
}

std::vector<const Example*> successors(const SpecRun& before, const SpecRun& after) {
  std::vector<const Example*> found;
  for (const auto& index : pair_up(examples_of(before), examples_of(after)))
    found.push_back(index ? &after.trace.examples[*index] : nullptr);
  return found;
}

bool is_same_factory(const Part& before, const Part& after) {
  const auto factory = [](const Part& part) { return arguments_of(part.statements().front()).front().text(); };
  return is_one_factory_call(before) && is_one_factory_call(after) && factory(before) == factory(after);
}

}  // namespace regreen::speedup
