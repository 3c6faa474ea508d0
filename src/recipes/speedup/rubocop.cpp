#include "recipes/speedup/rubocop.h"

#include "base/json.h"
#include "base/printable.h"
#include "base/shell.h"
#include "testing/fields.h"

namespace regreen::speedup {

Rubocop::Rubocop(Workspace& workspace, std::string path, std::string original)
    : workspace_(workspace), path_(std::move(path)), original_(std::move(original)) {
  for (fs::path folder = path_; !folder.empty();) {
    folder = folder.parent_path();
    is_used_ |= is_file(workspace.project().root / folder / ".rubocop.yml");
  }
}

// Gives what RuboCop prints on its standard output.
Result<std::string> Rubocop::run(const std::string& text, const std::string& flags) {
  constexpr Seconds kLimit{300};
  const Project& project = workspace_.project();
  const bool is_bundled = contains(read_file(project.folder / "Gemfile.lock").value_or(""), " rubocop (");
  const fs::path input = workspace_.shared_folder() / "rubocop-input",
                 output = workspace_.shared_folder() / "rubocop-output";
  TRY(workspace_.reset({}));
  TRY(write_file(input, text));
  const std::string command =
      fmt::format("{}rubocop --cache false --force-exclusion {} --stdin {} <{} >{}", is_bundled ? "bundle exec " : "",
                  flags, shell_path(project.shown(path_)), shell_quote(input.string()), shell_quote(output.string()));
  const Exit exit = TRY(workspace_.run(Command::shell(command), {.limits = {kLimit}}));
  std::string printed = read_file(output).value_or("");
  if (exit.timed_out || exit.status > 1 || (printed.empty() && !exit.ok()))
    failure_ = exit.command_not_found() || contains(exit.output, "GemNotFound")
                   ? "RuboCop is not installed, so the diff was not checked with it"
                   : "RuboCop did not run: " + excerpt(exit.output.substr(0, exit.output.find('\n')), 200);
  return printed;
}

Result<const Rubocop::Offenses*> Rubocop::offenses_in(const std::string& text) {
  const auto [known, is_new] = offenses_.try_emplace(text);
  if (!is_new || !failure_.empty()) return &known->second;
  const Json report = parse_json(TRY(run(text, "--format json")));
  if (!report.is_object() && failure_.empty()) failure_ = "RuboCop gave no report";
  for (const auto& file : failure_.empty() ? report.value("files", Json()) : Json()) {
    for (const auto& offense : file.value("offenses", Json())) {
      const std::string cop = text_at(offense, "cop_name");
      known->second[cop].push_back({"rubocop", printable(cop + ": " + text_at(offense, "message")), path_,
                                    offense.value("location", Json::object()).value("line", 0)});
    }
  }
  return &known->second;
}

Result<Findings> Rubocop::new_offenses(const std::string& text) {
  Findings findings;
  if (!is_used_) return findings;
  const Offenses& before = *TRY(offenses_in(original_));
  for (const auto& [cop, found] : *TRY(offenses_in(text))) {
    if (!before.contains(cop) || found.size() > before.at(cop).size()) append(findings, found);
  }
  return findings;
}

Result<std::string> Rubocop::corrected(const std::string& text) {
  if (TRY(new_offenses(text)).empty()) return text;
  // One correction may call for another, as a shorter line does for `do` and `end`.
  Strings offended;
  for (const auto& [cop, found] : offenses_.at(original_)) offended.push_back(cop);
  const std::string except = offended.empty() ? "" : " --except " + shell_quote(join(offended, ","));
  std::string result = TRY(run(text, "-a --stderr" + except));
  return failure_.empty() && !trim(result).empty() ? result : text;
}

}  // namespace regreen::speedup
