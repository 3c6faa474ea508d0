#include "recipes/speedup/settings/remedies.h"

#include <algorithm>

#include "base/regex.h"
#include "propose/saved_text.h"
#include "syntax/source.h"

namespace regreen::speedup {
namespace {

// A cause with a smaller share of the examples' time is not worth the runs that measure its remedy.
constexpr double kLeastShare = 0.02;

// With the quotes that the text mostly has.
std::string in_style_of(const std::string& text, const std::string& code) {
  const bool has_single_quotes = std::ranges::count(text, '\'') > std::ranges::count(text, '"');
  return has_single_quotes ? replace_all(code, "\"", "'") : code;
}

void add_to_helper(SettingsFiles& files, const std::string& lines) {
  std::string& text = files.texts.at(files.helper);
  text += (text.ends_with('\n') ? "\n" : "\n\n") + in_style_of(text, lines);
}

// Settings that depend on a condition or on an example's metadata were made for a reason.
bool applies_to_all_examples(const Node& setting) {
  static const Regex conditional(R"((if|unless)(_modifier)?|conditional|case|method|binary)");
  static const Regex leaves_early(R"(\b(next|return|break|metadata)\b)");
  static const Regex scope_only(R"(\(?(:each|:example|:suite|:all)?\)?)");
  for (Node outer = setting.parent(); outer; outer = outer.parent()) {
    if (conditional.matches(outer.kind())) return false;
    if (outer == setting.parent() && outer.parent() && leaves_early.search(outer.text())) return false;
    if (outer.field("block") && !scope_only.matches(outer.field("arguments").text())) return false;
  }
  return true;
}

// Applies the edit that `edit_for` gives for any statement that holds for all examples.
void edit_settings(SettingsFiles& files,
                   const std::function<std::optional<Edit>(const Source&, const Node&)>& edit_for) {
  for (auto& [path, text] : files.texts) {
    const Source source(path, text);
    Edits edits;
    source.root().walk([&](const Node& node) {
      const auto edit = node.kind() == "call" || node.kind() == "assignment" ? edit_for(source, node) : std::nullopt;
      if (edit && applies_to_all_examples(node)) edits.push_back(*edit);
      return !edit;
    });
    text = apply_edits(text, edits);
  }
}

std::optional<Edit> new_value(const Node& assignment, const Regex& setting, const Regex& old_value, const char* value) {
  const Node right = assignment.field("right");
  if (!setting.search(assignment.field("left").text()) || !old_value.matches(right.text())) return std::nullopt;
  return Edit{right.span(), value};
}

SettingsRemedy cheap_passwords(bool uses_devise) {
  return {"password-hashing", "hash passwords at bcrypt's lowest cost", [=](SettingsFiles& files) {
            add_to_helper(files, fmt::format("# Hashing a password is slow on purpose, which no test needs.\n"
                                             "require \"bcrypt\"\nBCrypt::Engine.cost = BCrypt::Engine::MIN_COST\n{}",
                                             uses_devise ? "Devise.stretches = 1\n" : ""));
          }};
}

SettingsRemedy quiet_loggers(const Strings& loggers) {
  return {.id = "logging",
          .what = "log only errors unless TEST_LOG is set",
          .apply =
              [=](SettingsFiles& files) {
                std::string lines = "# Logging each query takes time. Set TEST_LOG to get the full log.\n";
                for (const auto& logger : loggers) lines += logger + ".level = :error unless ENV[\"TEST_LOG\"]\n";
                add_to_helper(files, lines);
              },
          .hazard = [](const SuiteCosts& costs) { return costs.reads_log ? "An example reads the log." : nullptr; }};
}

SettingsRemedy coverage_on_request() {
  const auto guard = [](const Source& source, const Node& call) -> std::optional<Edit> {
    if (call.field("receiver").text() != "SimpleCov" || call.field("method").text() != "start") return std::nullopt;
    const Span lines = whole_lines(source.text(), call.span());
    if (trim(source.text(lines)) != call.text()) return std::nullopt;
    const std::string_view indentation = indentation_of(source.text(lines));
    const std::string condition = in_style_of(source.text(), R"(if ENV["CI"] || ENV["COVERAGE"])");
    if (!contains(call.text(), "\n")) return Edit{{call.span().end, call.span().end}, " " + condition};
    return Edit{lines, fmt::format("{0}{1}\n{2}\n{0}end\n", indentation, condition,
                                   indent(std::string(indentation) + std::string(call.text()), "  "))};
  };
  return {.id = "coverage",
          .what = "measure coverage only if CI or COVERAGE is set",
          .apply = [=](SettingsFiles& files) { edit_settings(files, guard); },
          .affects_start = true};
}

SettingsRemedy queued_jobs() {
  const auto edit = [](const Source& /*source*/, const Node& node) -> std::optional<Edit> {
    if (node.text() == "Sidekiq::Testing.inline!" && !node.field("block"))
      return Edit{node.field("method").span(), "fake!"};
    return new_value(node, Regex(R"(\bqueue_adapter$)"), Regex(":inline"), ":test");
  };
  return {"inline-jobs", "queue jobs in place of running them at once",
          [=](SettingsFiles& files) { edit_settings(files, edit); }, true};
}

SettingsRemedy transactions() {
  const auto edit = [](const Source& /*source*/, const Node& node) {
    return new_value(node, Regex(R"(^DatabaseCleaner\b.*\.strategy$)"), Regex(":(truncation|deletion)"),
                     ":transaction");
  };
  const auto hazard = [](const SuiteCosts& costs) {
    return costs.commits_outside_examples
               ? "A group commits rows outside its examples, which only emptying the tables removes."
               : nullptr;
  };
  return {.id = "cleaning",
          .what = "roll each example back in place of emptying the tables",
          .apply = [=](SettingsFiles& files) { edit_settings(files, edit); },
          .alters_behaviour = true,
          .hazard = hazard};
}

}  // namespace

Result<std::optional<SettingsFiles>> SettingsFiles::of(const Project& project, const std::string& spec) {
  static const Regex setting(R"(SimpleCov\.start|queue_adapter|Sidekiq::Testing|DatabaseCleaner)", Regex::bytes);
  SettingsFiles files;
  fs::path folder = spec;
  while (files.helper.empty() && !folder.empty()) {
    folder = folder.parent_path();
    for (const char* name : {"spec_helper.rb", "rails_helper.rb"}) {
      if (is_file(project.root / folder / name)) files.helper = folder / name;
    }
  }
  if (files.helper.empty() || !project.is_reached_without_links(files.helper)) return std::nullopt;
  const std::string environment = folder.parent_path() / "config/environments/test.rb";
  for (const auto& path : TRY(project.list("", {}))) {
    const bool is_support = fs::path(path).parent_path() == folder || is_within(path, folder / "support");
    const bool may_hold_settings = (is_support && path.ends_with(".rb") && !path.ends_with("_spec.rb")) ||
                                   path == environment ||
                                   (is_within(path, folder) && path.ends_with("config/environments/test.rb"));
    if (!may_hold_settings || !project.is_reached_without_links(path)) continue;
    std::string text = decoded(TRY(project.read(path, {})).value_or(""));
    if (path == files.helper || setting.search(text)) files.texts[path] = std::move(text);
  }
  return files.texts.contains(files.helper) ? std::optional(files) : std::nullopt;
}

std::vector<SettingsRemedy> remedies_for(const SuiteCosts& costs, const SettingsFiles& files) {
  const auto is_costly = [&](const char* cause) {
    return costs.seconds_by_cause.contains(cause) && costs.seconds_by_cause.at(cause) >= kLeastShare * costs.seconds();
  };
  std::vector<SettingsRemedy> remedies;
  if (is_costly("hashing") && !contains(files.texts.at(files.helper), "Engine::MIN_COST"))
    remedies.push_back(cheap_passwords(costs.uses_devise));
  if (!costs.loggers.empty() && !contains(files.texts.at(files.helper), "TEST_LOG"))
    remedies.push_back(quiet_loggers(costs.loggers));
  if (costs.measures_coverage) remedies.push_back(coverage_on_request());
  if (is_costly("inline_jobs")) remedies.push_back(queued_jobs());
  if (is_costly("cleaning")) remedies.push_back(transactions());
  std::erase_if(remedies, [&](const SettingsRemedy& remedy) {
    SettingsFiles changed = files;
    remedy.apply(changed);
    return changed.texts == files.texts;
  });
  return remedies;
}

}  // namespace regreen::speedup
