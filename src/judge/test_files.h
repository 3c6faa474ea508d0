#pragma once

#include <vector>

#include "syntax/source.h"
#include "testing/test_report.h"
#include "workspace/diff.h"

namespace regreen {

// Whether there is a file at `path`, readable or not.
bool file_exists(const Project& project, const std::string& path, const FileOverlay& overlay);

// For a path that is only a guess. Gives nothing for a folder, and fails for a file that cannot be read.
Result<Content> read_if_file(const Project& project, const std::string& path, const FileOverlay& overlay);

// What changes_since() needs to know of a path.
PathRole role_of_path(const std::string& path);

// The files that a shell command names, and those under the folders that it names if `with_folders`.
Strings files_named_by(const std::string& command, const Project& project, const FileOverlay& overlay,
                       bool with_folders);

// The files that the stack traces and messages of a run's failures point to.
Result<Strings> files_named_in_failures(const TestReport& report, const Project& project, const FileOverlay& overlay);

// The files of the tests in `report`, those of failing tests first, and then the files of data that they draw on.
Result<std::vector<Source>> find_test_files(const TestReport& report, const std::string& command,
                                            const Strings& targets, const Project& project, const FileOverlay& overlay);

// Whether `path` is not code, and a test names that file or its folder of fixtures.
bool is_data_of(const std::vector<Source>& tests, const std::string& path);

// `tests`, and the files in parent folders from which the runner loads fixtures automatically.
Result<std::vector<Source>> with_shared_fixtures(const std::vector<Source>& tests, const Project& project,
                                                 const FileOverlay& overlay);

}  // namespace regreen
