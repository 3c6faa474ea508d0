#pragma once

#include "judge/scope.h"
#include "workspace/project.h"

namespace regreen {

// Which of the user's files a model may be shown. Git is queried lazily, and its answers are cached.
class Visibility {
 public:
  Visibility(Project project, Scope scope) : project_(std::move(project)), scope_(std::move(scope)) {}

  // `path` has its links resolved.
  bool hides(const std::string& path);

  // Caches that these files, which git has just listed, are not ignored.
  void note_not_ignored(const Strings& paths);

 private:
  bool is_ignored(const std::string& path);

  Project project_;
  Scope scope_;
  std::map<std::string, bool> ignored_;
  std::optional<Strings> secret_files_;
};

}  // namespace regreen
