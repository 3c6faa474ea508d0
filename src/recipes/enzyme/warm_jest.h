#pragma once

#include <optional>
#include <set>

#include "base/json.h"
#include "recipes/enzyme/probe_protocol.h"
#include "testing/probe_server.h"
#include "testing/probes.h"

namespace regreen::enzyme {

// How Jest is set up for a test file. Paths are from the project's root, and those outside the project are left out.
struct JestSetup {
  Strings setup_files;            // those that run after `expect` is defined
  std::string root;               // Jest's rootDir
  std::string config_file;        // if the command names it
  bool takes_more_files = false;  // whether an edit to one file of settings can add to `setup_files`
  Strings added_matchers;         // by jest-dom. None if the global `expect` is not Jest's
  Strings replaced_matchers;      // another library's matchers of the same names
};

// The project's own Jest, started by the user's command and then kept running. Paths are from the project's root.
class WarmJest {
 public:
  WarmJest(Workspace& workspace, std::string command, std::optional<Seconds> timeout);

  // Runs one test file, with `virtual_files` in place of the project's files. The tree stays as it is.
  Result<RunResult> run_file(const std::string& path, const FileOverlay& virtual_files,
                             const std::vector<RunRequest>& rounds);

  // Runs the set-up files of the test file at `path`, and then loads `jest_dom`, the name of a module.
  Result<JestSetup> inspect_setup(const std::string& path, const std::string& jest_dom);

  // Equal for test files that share Jest's settings. Call this only for a file that has run.
  const std::string& project_of(const std::string& path) const { return projects_.at(workspace_.root() / path); }

  // Jest reads its settings only as it starts. It does so with these files in place of the project's.
  Result<> use_settings(FileOverlay settings);

  // Whether Jest runs this file before a test file, once `expect` is defined.
  bool is_setup_file(const std::string& path) const;

  // From now on, a run in which this file is virtual loads the file as if Jest's settings named it.
  void add_setup_file(const std::string& path) { new_setup_files_.insert(path); }

  // Sends a request to probe/project_tools.cjs, which runs beside Jest. A crash is the reply's `failure`.
  Result<Json> ask_tools(const Json& request);

 private:
  // The part of a request that names the test file and updates the virtual files.
  Result<Json> request_for(const std::string& path, const FileOverlay& virtual_files);
  Result<> start_if_needed();
  Result<std::string> exchange(const std::string& request, Seconds limit);
  fs::path request_file() const { return workspace_.shared_folder() / "enzyme/request.json"; }
  fs::path reply_file() const { return workspace_.shared_folder() / "enzyme/reply.json"; }

  Workspace& workspace_;
  std::string command_;
  std::optional<Seconds> timeout_;
  std::optional<Probes> probes_;
  ProbeServer server_;
  std::map<std::string, std::string> projects_;  // the id of each test file's Jest project, by absolute path
  FileOverlay settings_;
  Strings setup_files_;  // absolute paths
  std::set<std::string> new_setup_files_;
  FileOverlay sent_;  // the virtual files that Jest has now
};

// `command` limited to these files. Their paths are escaped, since Jest reads them as regular expressions.
std::string command_for_files(const std::string& command, const std::vector<fs::path>& files);

}  // namespace regreen::enzyme
