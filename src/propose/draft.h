#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "judge/scope.h"
#include "propose/visibility.h"
#include "workspace/project.h"

namespace regreen {

// The project as a model has edited it so far, in memory. Paths, such as `given`, are relative to the current folder,
// and text is in the form that the model sees (see saved_text.h).
class Draft {
 public:
  Draft(Project project, FileOverlay base, Scope scope, ChangeSet change = {})
      : project_(std::move(project)),
        base_(std::make_shared<FileOverlay>(std::move(base))),
        scope_(std::move(scope)),
        change_(std::move(change)),
        visibility_(std::make_shared<Visibility>(project_, scope_)) {}

  // Remembers an editable file's content on the first read, so that a later edit by the user is found as a conflict.
  Result<std::string> read(std::string_view given) const;

  // As read(), but does not remember the content. For files that the model is not shown whole, as in a search.
  Result<std::string> peek(std::string_view given) const;

  Result<bool> exists(std::string_view given) const;

  Result<> write(std::string_view given, std::string_view text);
  Result<> remove(std::string_view given);
  Result<> move(std::string_view given, std::string_view to);

  // The files at or under `given` that may be read.
  Result<Strings> list(std::string_view given) const;

  // Fails, with the reason, for a file that may not be edited.
  Result<std::string> editable(std::string_view given) const;

  // From the current folder. Empty if the task names no file.
  std::string first_target() const { return scope_.targets.empty() ? "" : project_.shown(scope_.targets.front()); }

  // What may be edited, as a list for a model to read.
  std::string editable_list() const;

  const ChangeSet& change() const { return change_; }
  // The files as they were before the model's edits.
  const FileOverlay& base() const { return *base_; }
  const Scope& scope() const { return scope_; }
  const Project& project() const { return project_; }

  // A copy of this draft with `change` in place of its edits.
  Draft with(ChangeSet change) const;

 private:
  bool is_hidden(std::string_view given, const std::string& path) const;
  Result<Content> bytes(const std::string& path) const;
  Result<> put(const std::string& path, Content content);

  Project project_;
  std::shared_ptr<FileOverlay> base_;  // grows as files are read, even if the turn's edits are discarded
  Scope scope_;
  ChangeSet change_;
  std::shared_ptr<Visibility> visibility_;
};

}  // namespace regreen
