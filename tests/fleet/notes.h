#pragma once

// A project of text files, and a recipe that turns the word "old" in them into "new".

#include "cli/program.h"
#include "support/loopback.h"

namespace regreen {

inline const std::string kRewrite = "rewrite = 'sed -i s/old/new/ {file}'\n";

inline std::string note_path(int number) { return fmt::format("notes/{}.txt", number); }
inline std::string note_text(int number, std::string_view word) {
  return fmt::format("note {}\nthe {} way\n", number, word);
}

class Notes : public Sandbox {
 public:
  explicit Notes(int count, const std::string& more_keys = "checks = ['test -s {file}']\n") {
    write("recipe/recipe.toml", "files = ['notes/*']\nmatch = 'old'\nprompt = 'Say new.'\n" + more_keys);
    for (int number = 0; number < count; ++number) write(note_path(number), note_text(number, "old"));
    commit();
  }

  static Strings arguments(const Strings& flags) {
    Strings all = {"migrate", "recipe", "notes", "--json"};
    append(all, flags);
    return all;
  }

  Ran migrate(const Strings& flags = {"--model", "none"}) const { return regreen(*this, arguments(flags)); }
};

inline Strings served_by(const Loopback& server, Strings more = {}) {
  append(more, {"--model", "compat/m", "--base-url", server.url(), "--protocol", "text"});
  return more;
}

inline int note_in(const Received& request) {
  return std::stoi(request.body.substr(request.body.find("Migrate notes/") + 14));
}

inline Answer migrated(const Received& request) {
  return streamed("__BEGIN__\n" + note_text(note_in(request), "new") + "__END__\n");
}

// By target.
inline std::map<std::string, std::string> statuses_in(const Ran& ran) {
  std::map<std::string, std::string> statuses;
  const Json results = ran.json();
  for (const auto& task : results.at("tasks")) statuses[task["target"]] = task["status"];
  return statuses;
}

}  // namespace regreen
