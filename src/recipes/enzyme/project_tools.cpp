#include "recipes/enzyme/project_tools.h"

#include <algorithm>

#include "base/regex.h"
#include "recipes/enzyme/side_files.h"
#include "testing/fields.h"

namespace regreen::enzyme {
namespace {

std::string_view title_of_tool(std::string_view tool) { return tool == "eslint" ? "ESLint" : tool; }

std::string_view trimmed_line(const std::vector<std::string_view>& lines, int line) {
  return line >= 1 && line <= std::ssize(lines) ? trim(lines[line - 1]) : "";
}

// Removes from `now` a problem for each problem of `old` that has the same key, and those from `old`.
template <class Problem, class OldKey, class NewKey>
void cancel_pairs(std::vector<Problem>& old, std::vector<Problem>& now, const OldKey& old_key, const NewKey& new_key) {
  std::vector<Problem> unpaired;
  for (const auto& problem : now) {
    const auto pair = std::ranges::find(old, new_key(problem), old_key);
    pair != old.end() ? void(old.erase(pair)) : unpaired.push_back(problem);
  }
  now = std::move(unpaired);
}

// Problems on unchanged lines are paired first, so that the new problems are reported on the lines that cause them.
template <class Problem>
std::vector<Problem> added_problems(std::vector<Problem> old, const std::string& old_text, std::vector<Problem> now,
                                    const std::string& text) {
  // A message may hold a line's number or length, which an edit changes.
  const auto kind = [](const Problem& problem) {
    static const Regex number(R"(\b\d+\b)");
    std::string message = problem.message;
    number.replace_all(message, "0");
    return problem.rule + " " + message;
  };
  const auto kind_and_code_in = [&](const std::string& source) {
    return [&kind, lines = lines_of(source)](const Problem& problem) {
      return fmt::format("{}\n{}", kind(problem), trimmed_line(lines, problem.line));
    };
  };
  cancel_pairs(old, now, kind_and_code_in(old_text), kind_and_code_in(text));
  cancel_pairs(old, now, kind, kind);
  return now;
}

}  // namespace

Json ProjectTools::request_for(std::string_view tool, const std::string& path, const std::string& text,
                               const FileOverlay& files) const {
  const fs::path root = task_.workspace().root();
  Json request = {{"tool", tool}, {"root", root}, {"file", root / path}, {"text", text}, {"files", Json::object()}};
  for (const auto& [file, bytes] : files) request["files"][root / file] = bytes.value_or("");
  return request;
}

Result<std::string> ProjectTools::formatted(const std::string& path, const std::string& original,
                                            const std::string& text, bool disables_rules) {
  FileOverlay files = new_helpers_;
  files.insert(task_.base().begin(), task_.base().end());
  Json request = request_for("format", path, text, files);
  request["original"] = original;
  request["uses_eslint"] = task_.criteria().level_of("eslint") != CheckLevel::off;
  request["disables_rules"] = disables_rules;
  const Json reply = TRY(jest_.ask_tools(request));
  const std::string caveat = "formatting failed: " + printable(text_at(reply, "failure"));
  if (reply.contains("failure") && !has(task_.caveats, caveat)) task_.caveats.push_back(caveat);
  return reply.value("text", text);
}

Result<std::string> ProjectTools::format(const std::string& path, const std::string& original,
                                         const std::string& text) {
  return formatted(path, original, text, false);
}

Result<std::string> ProjectTools::format_new_helper(const std::string& path, const std::string& text) {
  const std::pair key(path, text);
  if (!helpers_.contains(key)) {
    std::string result = TRY(formatted(path, "", text, true));
    // A tsconfig may lack a library that the helpers use, or have rules that the helpers cannot all meet.
    if (TRY(objects("tsc", {{path, {std::nullopt, result}}})))
      result = TRY(formatted(path, "", "// @ts-nocheck\n" + text, true));
    helpers_[key] = std::move(result);
  }
  new_helpers_[path] = helpers_.at(key);
  return helpers_.at(key);
}

Result<ProjectTools::ToolReport> ProjectTools::report_of(std::string_view tool, const std::string& path,
                                                         const FileOverlay& files) {
  const Json reply = TRY(jest_.ask_tools(request_for(tool, path, files.at(path).value_or(""), files)));
  ToolReport report{.covers_file = reply.contains("problems"),
                    .failure = text_at(reply, "failure") + text_at(reply, "error")};
  for (const auto& problem : list_at(reply, "problems"))
    report.problems.push_back({text_at(problem, "rule"), text_at(problem, "message"), problem.value("line", 0),
                               problem.value("is_fatal", false)});
  return report;
}

Result<ProjectTools::ToolReport> ProjectTools::report_before(std::string_view tool, const std::string& path,
                                                             const Content& text) {
  if (!text) return ToolReport();
  const std::pair key(std::string(tool), path);
  if (!reports_before_.contains(key)) {
    FileOverlay files = task_.base();
    files[path] = text;
    ToolReport report = TRY(report_of(tool, path, files));
    reports_before_[key] = std::move(report);
  }
  return reports_before_.at(key);
}

Result<CheckResult> ProjectTools::judge(std::string_view tool, const ChangeSet& change) {
  const std::string id(tool);
  const std::string_view title = title_of_tool(tool);
  Findings errors, failures;
  bool covers_any = false;
  for (const auto& [path, file] : change) {
    if (!file.after || !is_script(path)) continue;
    const ToolReport after = TRY(report_of(tool, path, with_change(task_.base(), change)));
    const ToolReport before = after.problems.empty() ? ToolReport() : TRY(report_before(tool, path, file.before));
    std::string failure = after.failure.empty() ? before.failure : after.failure;
    if (const auto fatal = std::ranges::find_if(before.problems, &Problem::is_fatal); fatal != before.problems.end())
      failure = fatal->message;
    if (!failure.empty()) {
      const Finding finding{id,
                            fmt::format("{} did not check the change: {}", title, excerpt(printable(failure), 300))};
      if (std::ranges::count(failures, finding) == 0) failures.push_back(finding);
      continue;
    }
    covers_any |= after.covers_file;
    for (const auto& problem : added_problems(before.problems, file.before.value_or(""), after.problems, *file.after)) {
      const std::string message = printable(problem.message);
      const std::string rule = problem.rule.empty() ? "" : fmt::format(" ({})", problem.rule);
      errors.push_back({id,
                        fmt::format("{} reports a new error{}: {}", title, rule,
                                    excerpt(message.substr(0, message.find('\n')), 300)),
                        path, problem.line, contains(message, "\n") ? excerpt(message, 1500) : ""});
    }
  }
  if (!errors.empty()) return failed_if(errors);
  return warning_if(failures, covers_any ? Strings{fmt::format("{} reports no new error", title)} : Strings());
}

Check ProjectTools::check_of(std::string_view tool) {
  return {.id = tool,
          .stage = Stage::tests,
          .order = 3,
          .run = [this, tool](CheckContext& context) { return judge(tool, context.change); },
          .runs_user_tools = true};
}

Result<bool> ProjectTools::objects(std::string_view tool, const ChangeSet& change) {
  return task_.criteria().level_of(tool) != CheckLevel::off && TRY(judge(tool, change)).outcome == CheckOutcome::failed;
}

}  // namespace regreen::enzyme
