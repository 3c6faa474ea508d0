#pragma once

#include "app/options.h"
#include "frontends/eval/suite.h"

namespace regreen::eval {

// What an evaluation varies. An empty list leaves that choice to each evaluation case.
struct Axes {
  Strings models, agents, prompts;
  std::vector<Protocol> protocols;
};

// The value of --prompt that selects the recipe's own prompt.
constexpr const char* kBuiltInPrompt = "built-in";

struct Variant {
  std::string name;
  std::string model, agent;
  std::optional<std::string> prompt;
  std::optional<Protocol> protocol;
};

// Every combination, in the order given. An agent has no protocol.
std::vector<Variant> variants_along(const Axes& axes);

// One run of one evaluation case by one variant.
struct Trial {
  std::string name;
  const Case* test_case;
  const Variant* variant;
};

// The variants take turns, so that an evaluation which a cap has stopped is still fair to each.
std::vector<Trial> trials_of(const std::vector<Case>& cases, const std::vector<Variant>& variants, int repeats);

}  // namespace regreen::eval
