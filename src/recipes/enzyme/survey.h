#pragma once

// What there is to migrate, as far as reading the files can tell.

#include "judge/task.h"
#include "workspace/project.h"

namespace regreen::enzyme {

// The cases of one test file that use Enzyme. A case may use both `shallow` and `mount`, or neither.
struct Survey {
  int cases = 0;
  int shallow = 0;
  int mount = 0;
  Strings packages;  // as the file resolves them, such as "react 16.14"
};

// By the test file's path.
using Surveys = std::map<std::string, Survey>;

Result<Survey> survey_of(const Project& project, const std::string& path, const FileOverlay& overlay);

// "Found 9 cases on Enzyme in 2 files: 4 with shallow, 5 with mount. Installed: react 16.14, ..."
std::string description_of(const std::vector<Task>& tasks, const Surveys& surveys);

}  // namespace regreen::enzyme
