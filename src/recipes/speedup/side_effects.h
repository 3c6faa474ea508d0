#pragma once

#include "recipes/speedup/execution.h"

namespace regreen::speedup {

// Tells, for the code that one example ran, what it reaches through its records and the database from what it
// reaches in their surroundings: mailboxes, queues, caches, settings.
class SideEffects {
 public:
  explicit SideEffects(const Execution& execution) : execution_(execution) {}

  // The code by which an expectation looks at the surroundings, if it does.
  Node surroundings_in(const Check& check) const;

  // Whether an expression's value comes from the surroundings, or a statement works on them.
  bool is_ambient(const Node& node, const std::string& file) const { return is_ambient(node, file, 0); }

  // Whether any call of a chain has led to SQL.
  bool runs_sql(Node chain, const std::string& file) const;

  // Whether an expectation reads from the let `name` as it is in memory.
  bool reads_in_memory(const Check& check, std::string_view name) const;

 private:
  bool is_ambient(const Node& node, const std::string& file, int depth) const;
  bool is_ambient_call(const Node& call, const std::string& file, int depth) const;
  bool is_ambient_name(const Node& use, std::string_view name, const std::string& file, int depth) const;
  bool any_is_ambient(const std::vector<Node>& nodes, const std::string& file, int depth) const;
  bool has_queried(const Node& call, std::string_view method, const std::string& file) const;
  std::vector<Node> expectations_at(const Check& check) const;

  const Execution& execution_;
};

// What a chain of calls, or an assignment to one, starts from.
Node root_of(Node node);

bool is_constant_or_global(const Node& node);

}  // namespace regreen::speedup
