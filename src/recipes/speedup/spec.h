#pragma once

#include <map>
#include <memory>

#include "recipes/lazy_reader.h"
#include "syntax/source.h"
#include "workspace/project.h"

namespace regreen::speedup {

enum class Role { group, example, let, hook, around };

// A group, example, let or hook: a call of RSpec's DSL with its block.
struct Part {
  Role role;
  Node call;
  const Source* source = nullptr;
  const Part* group = nullptr;  // the innermost enclosing group
  std::string name;             // set for a let
  bool is_shared = false;       // let_it_be, before_all and before(:context)
  std::string body;             // its statements, with formatting normalised
  Strings work;                 // those statements, except any that only read or reload a let

  std::string_view method() const { return call.field("method").text(); }
  Node block() const { return call.field("block"); }
  std::vector<Node> statements() const { return block().field("body").named_children(); }
  bool is_subject() const { return method().starts_with("subject"); }
  bool is_eager() const { return method().ends_with('!'); }

  // The call without its block.
  std::string head() const;

  // For a message: "let(:user)", or "the before hook".
  std::string label() const;
};

// A parsed Ruby file, with its groups, examples, lets and hooks.
class Spec {
 public:
  Spec(std::string path, std::string text);
  Spec(const Spec&) = delete;

  const Source& source() const { return source_; }
  const std::vector<Part>& parts() const { return parts_; }
  bool owns(const Part* part) const { return part >= parts_.data() && part < parts_.data() + parts_.size(); }

  // The part whose block starts on `line`, as reported by Proc#source_location.
  const Part* part_at(int line, Role role, std::string_view name = "") const;

  // The calls of require and require_relative that come before the first group.
  std::vector<Node> requires_before_groups() const;

  // The files required at the top of the spec, which boot the application.
  Strings preloads(const fs::path& root) const;

 private:
  Source source_;
  std::vector<Part> parts_;
};

// One version of a spec, and the files that define its shared examples and contexts. Those are read on demand.
class SpecFiles {
 public:
  SpecFiles(Project project, const std::string& path, const std::string& text);

  const Spec& target() const { return *target_; }
  const Spec& operator[](const std::string& path) const;

  // Fails if a file that was asked for could not be read.
  Result<> check_reads() const { return files_.check(); }

 private:
  mutable LazyReader files_;
  mutable std::map<std::string, Spec> specs_;
  const Spec* target_;
};

std::vector<Node> arguments_of(const Node& call);

// As in `create(:user)` and `FactoryBot.build_list(:user, 2)`.
bool is_factory_call(const Node& node);

// Whether a let is a single call of a factory, with no block.
bool is_one_factory_call(const Part& let);

// Whether a let is `create(:factory)` and no more.
bool creates_plainly(const Part& let, const std::string& factory);

// The factory and the let of a hook that only does `FactoryBot.set_factory_default(:account, default_account)`.
std::optional<std::pair<std::string, std::string>> factory_default_in(const Part& hook);

// Whether a hook only calls factories.
bool only_makes_records(const Part& hook);

bool is_test_prof_require(const Node& node);

}  // namespace regreen::speedup
