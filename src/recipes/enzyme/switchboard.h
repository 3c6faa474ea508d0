#pragma once

#include <map>
#include <string>
#include <vector>

#include "recipes/enzyme/visit.h"
#include "syntax/source.h"
#include "workspace/project.h"

namespace regreen::enzyme {

// A place in a component where a fault can be switched on.
struct Switch {
  enum class Kind { condition, call, argument, element, list };

  Kind kind;
  std::string path;
  int line = 0;
  std::string code;     // what it wraps; of an element, only the opening tag
  std::string context;  // of an argument, the call
};

// One instrumented copy of each source that the tests load, which holds every fault at once.
class Switchboard {
 public:
  // Says whether the file was new, and has any switch.
  bool add(const std::string& path, const std::string& text);
  bool knows(const std::string& path) const { return files_.contains(path); }

  // For a copy that does not behave as its original does.
  void withdraw(const std::string& path) { files_[path].copy.reset(); }

  // The copies. Those of edited files keep their switches' numbers, since only test ids may be added to them.
  View copies(const ChangeSet& change) const;

  const Switch& at(int site) const { return switches_.at(site); }

  // The fault as a reader would make it by hand.
  std::string diff_of(const Bug& bug) const;

 private:
  struct File {
    int first_site = 0;
    Content copy;
  };

  std::map<std::string, File> files_;
  std::vector<Switch> switches_;
};

}  // namespace regreen::enzyme
