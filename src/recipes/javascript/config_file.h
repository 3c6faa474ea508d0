#pragma once

#include "syntax/javascript/expressions.h"
#include "syntax/source.h"

namespace regreen {

// A file of settings, in JSON or as a script, parsed so that an edit can keep its layout.
class ConfigFile {
 public:
  ConfigFile(const std::string& path, const std::string& text);

  Node root() const { return source_.root(); }

  // The object that holds Jest's settings. Null unless it is a literal whose members are all written out.
  Node jest_settings() const;

  // The whole of a JSON file, or what a script exports.
  Node top_value() const;

  // Each gives the file's new text. `list` is an object or an array, and `item` is a member or an element.
  std::string with_item(const Node& list, const std::string& item) const;
  std::string without_item(const Node& item) const;
  std::string edited(Edits edits) const;  // with the file's own line endings

  // `value` as a string, in the file's own quotes.
  std::string string_for(const std::string& value) const;

 private:
  bool is_manifest_;
  bool is_json_;
  Source source_;  // JSON is in parentheses, which makes it a script
};

// The member of an object with this key, or null.
Node member_named(const Node& object, std::string_view key);

}  // namespace regreen
