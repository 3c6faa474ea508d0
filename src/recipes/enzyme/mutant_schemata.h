#pragma once

#include <map>
#include <string>
#include <vector>

#include "propose/saved_text.h"
#include "recipes/enzyme/probe_protocol.h"
#include "syntax/source.h"
#include "workspace/project.h"

namespace regreen::enzyme {

// A place in a component where a mutant can be switched on.
struct Switch {
  enum class Kind { condition, call, argument, element, list };

  Kind kind;
  std::string path;
  int line = 0;
  std::string code;     // the code to mutate; for an element, only the opening tag
  Span span;            // of `code`
  std::string context;  // for an argument, the call that contains it; for a condition, what it chooses between
};

// One instrumented copy of each source that the tests load, which holds every mutant at once. A `site` is a switch's
// number.
class MutantSchemata {
 public:
  // Returns whether the file is new and has at least one switch.
  bool add(const std::string& path, const std::string& text);
  // Whether the file was added, and has not been forgotten.
  bool knows(const std::string& path) const { return files_.contains(path); }
  Strings paths() const;

  // Updates a known file's copy after an edit. If the edit changes the switches, the file is forgotten instead.
  void update(const std::string& path, const std::string& text);
  void forget(const std::string& path) { files_.erase(path); }

  // A copy that does not behave as its original does is disabled.
  void set_enabled(const Strings& paths, bool is_enabled);
  bool is_enabled(const std::string& path) const;

  // Whether the switch is in one of copies().
  bool is_live(int site) const;

  // The instrumented copies. An edited file keeps its switch numbers, since only test ids may be added to it.
  FileOverlay copies(const ChangeSet& change) const;

  const Switch& at(int site) const { return switches_.at(site); }

  // The source that a live switch lies in.
  Source source_of(int site) const { return {at(site).path, decoded(files_.at(at(site).path).text)}; }

  // The mutant as a diff of the original source, for messages. `value` is empty if none was recorded.
  std::string diff_of(const SwitchMutant& mutant, const MutatedValue& value = {}) const;

 private:
  struct File {
    int first_site = 0;
    std::string text;
    std::size_t sites = 0;
    Content copy;
    bool is_enabled = true;
  };

  std::map<std::string, File> files_;
  std::vector<Switch> switches_;
};

}  // namespace regreen::enzyme
