#pragma once

// Runs the built program as a user would.

#include "base/json.h"
#include "support/sandbox.h"

namespace regreen {

struct Ran {
  int status = 0;
  std::string out, err;

  Json json() const { return Json::parse(out); }
  Json task() const { return json().at("tasks").at(0); }
  int requests() const { return json().at("usage").at("requests"); }

  // "accepted", or a status with the check that gave its first reason, as in "rejected by scope".
  std::string outcome() const;
};

std::ostream& operator<<(std::ostream& stream, const Ran& ran);

// With no key in its environment but those in `environment`. The user's settings are under ../config.
Command regreen_command(const Sandbox& sandbox, Strings arguments, Environment environment = {});
Ran finish(Process& process);
Ran regreen(const Sandbox& sandbox, const Strings& arguments, const Environment& environment = {});

// Replies, as a replay file holds them.
Json calls(const std::string& tool, const Json& arguments);
Json writes(const std::string& path, const std::string& content);
Json says(const std::string& text);

// The flags for a model that gives `replies`, and is asked no more than that.
Strings replaying(const Sandbox& sandbox, const std::vector<Json>& replies);

// All that each request of the latest run added to its conversation.
Strings requests_sent(const Sandbox& sandbox);

// The main element of the page.html beside the project, once a browser has run its script.
std::string rendered_page(const Sandbox& sandbox, const std::string& fragment);

// A project with failing tests.
struct Sample {
  std::string target;
  std::string command;
  FileTexts files;
  std::string solution;

  FileTexts files_with(FileTexts more) const;
  Strings arguments(const Strings& flags = {}) const;
  Ran fix(const Sandbox& sandbox, const std::vector<Json>& replies, const Strings& flags = {}) const;

  // What becomes of `code` as the target's whole text.
  std::string outcome_of(const std::string& code) const;
};

const Sample& initials();

}  // namespace regreen
