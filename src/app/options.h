#pragma once

// The options of a request. One table names them for flags, settings files and stored runs.

#include <optional>
#include <variant>

#include "propose/conversation.h"
#include "workspace/workspace.h"

namespace regreen::app {

// An absent value or an empty list leaves the choice to the layer below, and in the end to the default.
struct Options {
  std::optional<std::string> test, holdout, base;
  Strings allow, checks, corpus, leave_out;
  std::optional<double> timeout;
  std::optional<bool> profile, no_rules, no_source_edits, yes;

  std::optional<Isolation> isolation;
  Strings pass_env, expose;
  std::optional<bool> trust_project, dry_run;

  std::optional<std::string> model, base_url, agent, prompt, example, price;
  std::optional<Protocol> protocol;
  std::optional<int> max_attempts, restarts, max_requests, max_failures;
  std::optional<double> max_cost;  // infinite for `none`

  std::optional<int> jobs, test_jobs;
  std::optional<std::string> shard;

  // Only for an evaluation.
  Strings models, agents, prompts, case_globs;
  std::vector<Protocol> protocols;
  std::optional<int> repeats;
  std::optional<std::string> baseline, html;

  bool operator==(const Options&) const = default;
};

// Identifies an option, as in `&Options::timeout`.
using Field =
    std::variant<std::optional<std::string> Options::*, std::optional<bool> Options::*, std::optional<int> Options::*,
                 std::optional<double> Options::*, std::optional<Isolation> Options::*,
                 std::optional<Protocol> Options::*, Strings Options::*, std::vector<Protocol> Options::*>;
using Fields = std::vector<Field>;

struct NumberRange {
  double least = 0;
  std::optional<int> most;
  bool allows_none = false;  // for infinity
};

struct OptionSpec {
  std::string name;  // of the flag, without dashes
  Field field;
  std::string value_name;  // empty for a switch
  std::string help;
  std::string section;  // of --help; empty for the first
  NumberRange range;

  bool is_switch() const;
  bool is_list() const;
};

const std::vector<OptionSpec>& option_specs();
const OptionSpec& spec_of(Field field);

// Null if none of `fields` has that name.
const OptionSpec* find_option(std::string_view name, const Fields& fields);
Strings names_of(const Fields& fields);

bool includes(const Fields& fields, Field field);
Fields concat(std::initializer_list<Fields> lists);

// Adds to a list, and replaces any other value. The error says what the option needs, and does not name the option.
Result<> parse_into(Options& options, Field field, const std::string& text);

// The inverse of parse_into(). Empty if the option is not set.
Strings values_of(const Options& options, Field field);

bool is_set(const Options& options, Field field);
Fields fields_set_in(const Options& options);

Options only(const Options& options, const Fields& fields);
Options without(Options options, const Fields& fields);

// `lower`, with each option that `upper` sets replaced.
Options overlay(Options lower, const Options& upper);

// An overlay for flags that the user gives on top of a stored request. A new model replaces a stored agent, and
// paths are made absolute, since the request may run in another folder.
Options with_overrides(Options stored, Options overrides);

// As --protocol spells it.
std::string_view name_of(Protocol protocol);

}  // namespace regreen::app
