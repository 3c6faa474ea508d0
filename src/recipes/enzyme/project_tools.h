#pragma once

#include "judge/check_context.h"
#include "recipes/enzyme/warm_jest.h"

namespace regreen::enzyme {

// The project's own Prettier, ESLint and type checker, for one task. A tool that the project does not use does nothing.
class ProjectTools {
 public:
  ProjectTools(TaskContext& task, WarmJest& jest) : task_(task), jest_(jest) {}

  // `text` after Prettier and `eslint --fix`. ESLint's fixes leave the lines that `text` keeps of `original` as they
  // are.
  Result<std::string> format(const std::string& path, const std::string& original, const std::string& text);

  // As format(), and the ESLint rules that still fail are named in an eslint-disable comment.
  Result<std::string> format_new_helper(const std::string& path, const std::string& text);

  // These object to each error in a changed file that the file did not have before.
  Check eslint_check() { return check_of("eslint"); }
  Check tsc_check() { return check_of("tsc"); }

  // Whether the check with this id would find a new error in `change`.
  Result<bool> objects(std::string_view tool, const ChangeSet& change);

  TaskContext& task() const { return task_; }

 private:
  struct Problem {
    std::string rule, message;
    int line = 0;
    bool is_fatal = false;  // the tool could not parse the file
  };

  struct ToolReport {
    bool covers_file = false;
    std::vector<Problem> problems;
    std::string failure;  // why the tool did not run
  };

  Json request_for(std::string_view tool, const std::string& path, const std::string& text,
                   const FileOverlay& files) const;
  Result<std::string> formatted(const std::string& path, const std::string& original, const std::string& text,
                                bool disables_rules);
  Result<ToolReport> report_of(std::string_view tool, const std::string& path, const FileOverlay& files);
  Result<ToolReport> report_before(std::string_view tool, const std::string& path, const Content& text);
  Result<CheckResult> judge(std::string_view tool, const ChangeSet& change);
  Check check_of(std::string_view tool);

  TaskContext& task_;
  WarmJest& jest_;
  std::map<std::pair<std::string, std::string>, ToolReport> reports_before_;  // by tool and path
  std::map<std::pair<std::string, std::string>, std::string> helpers_;        // by path and unformatted text
  FileOverlay new_helpers_;
};

}  // namespace regreen::enzyme
