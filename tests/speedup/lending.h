#pragma once

// A small ActiveRecord project whose examples run in transactions.

#include "cli/program.h"

namespace regreen {

inline const std::string kSpec = "spec/loan_spec.rb";

class Lending : public Sandbox {
 public:
  // `body` goes into the spec's one top group, and `configuration` at the end of its helper. All is committed.
  explicit Lending(const std::string& body, const std::string& configuration = "");

  Ran speed_up(const Strings& more = {kSpec, "--model", "none"}) const;

  // What verify makes of the spec with these replacements, and with let_it_be required.
  Ran verify(const std::vector<std::pair<std::string, std::string>>& replacements) const;

  bool passes() const;

  // Whether the spec fails once the models have `bug` in place of `code`.
  bool catches(const std::string& code, const std::string& bug) const;

  // A folder outside the workspace that specs can write to, as $OUTSIDE.
  fs::path outside() const { return root().parent_path() / "outside"; }
};

std::string spec_with(const std::string& body);

// A shelf that several examples only read, so that there is always something to gain.
std::string routine(int examples = 6);

}  // namespace regreen
