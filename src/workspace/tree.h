#pragma once

#include <map>
#include <memory>
#include <string>

#include "base/process.h"
#include "workspace/confinement.h"
#include "workspace/project.h"

namespace regreen {

class Journal;

// Files or folders of the project, by their paths from its root, and where each really is.
using Places = std::map<fs::path, fs::path>;

// One way to give commands their own state of the project's files.
class Tree {
 public:
  virtual ~Tree() = default;

  // Makes the files equal to the user's again.
  virtual Result<> clear() = 0;
  // `mode` is for a new file.
  virtual Result<> put(const std::string& path, const Content& content, Mode mode) = 0;
  virtual Result<Strings> release() { return Strings(); }

  virtual fs::path root() const = 0;
  virtual Result<Content> read(const std::string& path) const { return read_if_present(root() / path); }
  virtual Strings written() const = 0;
  virtual Places writable_places() const { return {{"", root()}}; }

  // Whether commands find nothing at this absolute path, where the user has a file or a folder.
  virtual Result<bool> lacks(const fs::path& /*path*/) const { return false; }

  // Rewrites `command` to run on these files. The descriptor must stay open for as long as it runs.
  virtual Result<Descriptor> enter(Command& command) const = 0;
};

// Fails, with the cause, where this machine cannot mount one.
Result<std::unique_ptr<Tree>> open_overlay(const Project& project, const fs::path& scratch, const fs::path& exchange,
                                           const Strings& exposed_paths);

// Commands run under `confinement`.
Result<std::unique_ptr<Tree>> open_copy(const Project& project, const fs::path& scratch, const Strings& exposed_paths,
                                        Confinement confinement);

std::unique_ptr<Tree> open_in_place(const Project& project, Journal& journal);

}  // namespace regreen
