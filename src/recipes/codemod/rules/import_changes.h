#pragma once

#include "recipes/codemod/rules/reading.h"

namespace regreen::codemod {

// Pairs the imports that an example loses with those that it gains.
class ImportChanges {
 public:
  // Pairs those that keep their local or their exported name.
  ImportChanges(const ExampleFile& before, const ExampleFile& after);

  // Whether the output lacks that import, and nothing has been paired with it.
  bool is_lost(const Imported* imported) const;

  // What a reference in the input is called in the output, by the pairs so far.
  Reference moved(const Reference& reference) const;

  // An import of the output, with its usual name and its place beside the import of `old_module`.
  Reference imported_as(const Imported& imported, const std::string& old_module) const;

  Move move_between(const Imported& from, const Imported& to) const;

  // Adds the pairs to `changes`, which has what the rest of the code shows. The moves of all of a module's names to one
  // module may become a rename of the module.
  void add_to(Changes& changes, Reading& reading) const;

 private:
  void pair_if(const std::function<bool(const Reference&, const Reference&)>& belong_together);
  std::vector<Move> moves_of_unused(const Changes& changes) const;
  void generalize(const std::string& module, Changes& changes, Reading& reading) const;

  const ExampleFile& before_;
  const ExampleFile& after_;
  std::vector<const Imported*> lost_, gained_;
  std::vector<Move> moves_;
};

// The rename that takes `from` to `to`. Where both end in the same path, it is a rename of the package.
ModuleRename module_rename(const std::string& from, const std::string& to, Reading& reading);

}  // namespace regreen::codemod
