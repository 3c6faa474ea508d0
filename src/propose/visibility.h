#pragma once

#include "judge/scope.h"
#include "workspace/project.h"

namespace regreen {

// Which of the user's files a model may be shown. Git is asked only when it has to be, and only once.
class Visibility {
 public:
  Visibility(Project project, Scope scope) : project_(std::move(project)), scope_(std::move(scope)) {}

  // `path` has its links resolved.
  bool hides(const std::string& path);

  // Spares asking git about files that it has just listed.
  void note_not_ignored(const Strings& paths);

 private:
  bool is_ignored(const std::string& path);

  Project project_;
  Scope scope_;
  std::map<std::string, bool> ignored_;
  std::optional<Strings> secret_files_;
};

}  // namespace regreen
