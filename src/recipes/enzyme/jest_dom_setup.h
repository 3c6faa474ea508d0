#pragma once

// Importing jest-dom once, in Jest's set-up, instead of in each test file.

#include "recipes/enzyme/mutation_runner.h"
#include "recipes/enzyme/packages.h"
#include "recipes/enzyme/project_tools.h"

namespace regreen::enzyme {

struct JestDomSetup {
  ChangeSet edits;   // empty if the test file has to import jest-dom itself
  Strings matchers;  // those that the edits add
};

// Plans the same edits for all tasks that share Jest's settings. It keeps what trying them has shown.
class JestDomPlanner {
 public:
  JestDomPlanner(Workspace& workspace, bool may_edit_settings)
      : project_(workspace.project()), may_edit_settings_(may_edit_settings) {}

  // Gives no edits unless they leave the matchers of other libraries alone, make jest-dom's matchers work in a file
  // such as `file`, and add no error under the project's ESLint and type checker.
  Result<JestDomSetup> plan(const TestFile& file, const Packages& packages, MutationRunner& runner,
                            ProjectTools& tools);

 private:
  Result<JestDomSetup> try_edits(const TestFile& file, const std::string& module, MutationRunner& runner,
                                 ProjectTools& tools) const;

  const Project& project_;
  bool may_edit_settings_;
  std::map<std::string, JestDomSetup> plans_;  // by the test file's Jest project and its suffix
};

// `change` with the edits of `setup` if one of its files uses a matcher of jest-dom, and otherwise without them.
ChangeSet with_jest_dom_if_used(ChangeSet change, const JestDomSetup& setup);

// Whether both versions of a script have the same statements, if imports of jest-dom are left out.
bool is_same_apart_from_jest_dom(const ChangedFile& file);

// Whether a script gains an import of jest-dom, and nothing else.
bool only_imports_jest_dom(const ChangedFile& file);

// Whether Jest's settings gain entries in setupFilesAfterEnv, and are otherwise the same.
bool only_adds_setup_files(const ChangedFile& file);

// The same, where each new entry is jest-dom, or a file of `change` that is new and only imports jest-dom.
bool only_registers_jest_dom(const ChangedFile& file, const ChangeSet& change);

}  // namespace regreen::enzyme
