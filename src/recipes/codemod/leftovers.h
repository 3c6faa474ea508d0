#pragma once

#include <set>

#include "journal/records.h"
#include "recipes/codemod/folder.h"
#include "recipes/codemod/rules/example_file.h"

namespace regreen::codemod {

// Finds the uses of what a codemod is meant to replace. It goes by the example and the fixtures, so it holds for a
// codemod of any author. Nothing that a fixture's output still has counts.
class Leftovers {
 public:
  explicit Leftovers(const Folder& folder);

  // Whether the text names something that the example or a fixture changes, or that the description names.
  bool may_concern(std::string_view text) const;

  // The modules whose exports the change is about.
  const std::set<std::string>& old_modules() const { return old_modules_; }

  // What the codemod passed to `api.report` in the form "line N: problem".
  static Findings reported(const Strings& reports, const std::string& path);

  // At most one for each line, those among `reports` included.
  Findings find(const std::string& path, const std::string& text, const Strings& reports) const;

 private:
  // Something old, and how to find it.
  struct Obsolete {
    std::string message;
    std::function<js::Nodes(const ExampleFile&)> find;
  };

  void add_imports(const Changes& changes, Strings& explained);
  void add_entries(const Changes& changes, Strings& explained);
  void add_words(const Folder& folder, const Changes& changes, const Strings& explained);

  std::vector<Obsolete> obsolete_;
  Strings subjects_;
  std::set<std::string> old_modules_;
};

}  // namespace regreen::codemod
