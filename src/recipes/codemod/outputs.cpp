#include "recipes/codemod/outputs.h"

#include <algorithm>

#include "base/regex.h"
#include "recipes/codemod/change_keywords.h"
#include "recipes/codemod/kept_names.h"
#include "recipes/codemod/multiset.h"
#include "recipes/codemod/rules/example_file.h"

namespace regreen::codemod {
namespace {

constexpr std::size_t kMaxShownBytes = 2500;

// A name that is now imported from another module does not count as lost.
std::vector<Outline::Binding> lost_bindings(const Outline& before, const Outline& after) {
  const auto uses = [](const Outline& outline, const std::string& name) {
    return std::ranges::count(outline.bindings, name, &Outline::Binding::name);
  };
  std::vector<Outline::Binding> lost = before.bindings;
  std::erase_if(lost, [&](const auto& binding) { return uses(after, binding.name) >= uses(before, binding.name); });
  return lost;
}

std::string without_white_space(std::string text) {
  Regex(R"(\s+)").replace_all(text, "");
  return text;
}

std::string shown(std::string_view heading, const std::string& text) {
  return fmt::format("{}:\n{}\n", heading, trim(excerpt(text, kMaxShownBytes)));
}

std::string subject_of(const Sample& sample) {
  switch (sample.origin) {
    case Origin::example:
      return "the example";
    case Origin::variation:
      return "this variation";
    case Origin::mechanical:
      return fmt::format("the variation '{}'", sample.name);
    case Origin::unrelated:
      return "this file, which has nothing to do with the example";
    default:
      return "this file";
  }
}

std::optional<std::string> problem_with(const Sample& sample, const Transformed& result, const Sample& example) {
  if (!result.error.empty()) return "fails on {}";
  if (result.output == sample.text) {
    const bool may_stay = sample.must_stay() || sample.origin == Origin::mechanical ||
                          sample.origin == Origin::corpus ||
                          (sample.expected && is_equivalent(sample.outline, sample.expected_outline));
    return may_stay ? std::nullopt : std::optional("leaves {} unchanged");
  }
  if (sample.must_stay()) return "changes {}, and it must stay byte for byte";
  if (!result.outline.error.empty()) return "turns {} into code that does not parse";
  if (sample.expected && !is_equivalent(result.outline, sample.expected_outline))
    return "does not give the expected output for {}";
  if (const auto damage = sample.expected ? std::nullopt : describe_breakage(sample.outline, result.outline, example))
    return "changes {} such that it " + *damage;
  if (result.again != result.output) return "changes {} again when it is run a second time";
  return std::nullopt;
}

}  // namespace

bool is_equivalent(const Outline& a, const Outline& b) {
  return a.shape == b.shape && std::ranges::is_permutation(a.comments, b.comments);
}

std::optional<std::string> describe_breakage(const Outline& before, const Outline& after, const Sample& example) {
  const Outline& from = example.outline;
  const Outline& to = example.expected_outline;
  for (const auto& name : without(without(after.free, before.free), without(to.free, from.free)))
    return fmt::format("uses `{}`, which nothing declares or imports", name);

  // A lost binding is allowed in three cases: the example loses the same kind (a local, or an export of the same
  // package), another local replaces it, or it refers to something that the example removes.
  const ChangeKeywords keywords(example);
  std::vector<Outline::Binding> lost_by_example = lost_bindings(from, to);
  // Under an alias, the example's local name stays although the export goes.
  std::ranges::copy_if(from.bindings, std::back_inserter(lost_by_example), [&](const Outline::Binding& binding) {
    return !binding.module.empty() && std::ranges::count(to.bindings, binding.origin, &Outline::Binding::origin) == 0;
  });
  const auto source_of = [](const Outline::Binding& binding) {
    return binding.module.starts_with('.') ? binding.module : package_of(binding.module);
  };
  const auto locals = [](const Outline& outline) {
    return std::ranges::count(outline.bindings, "", &Outline::Binding::module);
  };
  for (const auto& binding : lost_bindings(before, after)) {
    const bool is_renamed = binding.module.empty() && locals(after) >= locals(before);
    const bool is_obsolete = has(keywords.words(), binding.origin);
    if (!is_renamed && !is_obsolete && std::ranges::count(lost_by_example, source_of(binding), source_of) == 0)
      return fmt::format("loses `{}`", binding.name);
  }
  const Strings comments_lost_by_example = without(from.comments, to.comments);
  for (const auto& comment : without(before.comments, after.comments)) {
    if (!has(comments_lost_by_example, comment)) return fmt::format("loses the comment `{}`", excerpt(comment, 80));
  }
  const Strings new_templates = without(after.templates, before.templates);
  for (const auto& text : without(before.templates, after.templates)) {
    if (contains(text, "\n") && std::ranges::count(new_templates, without_white_space(text), without_white_space) > 0)
      return "has other white space inside a template string, which changes its value";
  }
  if (without(from.directives, to.directives).empty()) {
    for (const auto& directive : without(before.directives, after.directives)) {
      if (!has(after.directives, directive))
        return fmt::format("loses the directive \"{}\", which must come first", directive);
    }
  }
  for (auto& damage : name_damage(before, after, example)) return std::move(damage.description);
  return std::nullopt;
}

std::optional<Finding> check_output(const Sample& sample, const Transformed& result, const Sample& example) {
  std::optional<std::string> problem = problem_with(sample, result, example);
  if (!problem) return std::nullopt;
  problem->replace(problem->find("{}"), 2, subject_of(sample));
  std::string detail = result.error + result.outline.error;
  if (!detail.empty()) detail += "\n";
  detail += sample.name + (sample.name.ends_with(sample.extension) ? "" : sample.extension) + ", " +
            shown("input", sample.text);
  if (result.error.empty() && result.output != sample.text) detail += shown("Output", result.output);
  if (sample.expected && !sample.must_stay()) detail += shown("Expected", *sample.expected);
  if (contains(*problem, "second time")) detail += shown("After the second run", result.again);
  return Finding{"output", "The codemod " + *problem + ".", sample.path, sample.line, detail};
}

}  // namespace regreen::codemod
