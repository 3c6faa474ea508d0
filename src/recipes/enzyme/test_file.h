#pragma once

#include <functional>
#include <memory>
#include <set>

#include "base/files.h"
#include "syntax/javascript/bindings.h"
#include "syntax/source.h"

namespace regreen::enzyme {

using js::Binding;
using js::Call;
using js::Nodes;

// One `it` or `test` as written. In a loop or with `each`, it stands for several tests.
struct Case {
  int index = 0;
  Call call;
  std::string title;  // prefixed with the titles of its describe blocks
  bool is_skipped = false;

  Node node() const { return call.node; }
  std::string own_title() const { return js::string_value(call[0]).value_or(std::string(call[0].text())); }
  Node body() const { return js::unwrapped(call[1]).field("body"); }
};

// `expect(subject).not.matcher(...)`.
struct Expectation {
  Call expect, matcher;
  bool is_negated = false;

  explicit operator bool() const { return static_cast<bool>(matcher); }
  Node subject() const { return expect[0]; }
};

Expectation expectation_from_matcher_call(const Node& expression);
Expectation expectation_with_subject(const Node& subject);
std::vector<Expectation> expectations_in(const Node& top);

// Reads a project's file by its path from the root.
using Reader = std::function<Content(const std::string&)>;

// A parsed file of Jest tests or test helpers. Its nodes and bindings are valid for its lifetime.
class TestFile {
 public:
  TestFile(std::string path, std::string text, Reader read = {});

  const Source& source() const { return source_; }
  const std::string& path() const { return source_.path(); }
  const std::string& text() const { return source_.text(); }
  Node root() const { return source_.root(); }
  const js::Bindings& bindings() const { return bindings_; }
  const Binding* binding_of(const Node& name) const { return bindings_.of(js::unwrapped(name)); }

  const std::vector<Case>& cases() const { return cases_; }
  const std::vector<Call>& describe_blocks() const { return groups_; }
  const std::vector<Call>& hooks() const { return hooks_; }
  const Case* case_around(Span span) const;

  // A case, the hooks and set-up around it, and the declarations that they use.
  const Nodes& code_of(const Case& test) const { return code_.at(test.index); }

  // Equal for two cases that have the same code, ignoring formatting.
  std::string fingerprint(const Case& test) const;

  bool uses_enzyme(const Case& test) const;
  bool uses_enzyme(const Node& code) const { return touches_enzyme(with_declarations({code})); }

  // Whether a name, or `Enzyme.name`, is imported from Enzyme or from a helper module that uses Enzyme.
  bool comes_from_enzyme(const Node& expression) const;
  bool comes_from_enzyme(const Binding& binding) const;

  // The project file that a binding is imported from, or null if it cannot be resolved.
  const TestFile* module_of(const Binding& binding) const;
  const Reader& reader() const { return read_; }

  // That of the line on which `node` starts.
  std::string indentation_at(const Node& node) const {
    return std::string(indentation_of(source_.text(whole_lines(text(), node.span()))));
  }

 private:
  void find_cases();
  Nodes places_of(const Case& test) const;
  Nodes set_up_of(const Case& test, const Nodes& places_of_all) const;
  Nodes with_declarations(Nodes code) const;
  bool touches_enzyme(const Nodes& code) const;

  Source source_;
  js::Bindings bindings_;
  Reader read_;
  std::vector<Case> cases_;
  std::vector<Call> groups_, hooks_;
  std::vector<Nodes> code_;
  mutable std::map<std::string, std::unique_ptr<TestFile>> modules_;
  mutable std::map<const Binding*, bool> from_enzyme_;
};

// Enzyme itself, its adapters and its serializers.
bool is_enzyme_package(std::string_view module);

// Whether a file is a test, a test helper or test configuration, as opposed to code under test.
bool is_test_support(std::string_view path, std::string_view text);

// The message for a case that has not been migrated.
std::string still_on_enzyme(const Case& test);

// `Enzyme.configure(...)`, or the registration of Enzyme's snapshot serializer, as a statement.
bool configures_enzyme(const TestFile& file, const Node& statement);

// Whether Enzyme's wrappers have a method or a field of this name.
bool is_wrapper_member(std::string_view name);

// Whether the call may be that of a wrapper's method, and is not likely to be that of an array's.
bool may_call_wrapper(const Call& call);

bool is_on_line(const TestFile& file, const Node& code, int line);

// For each case of `before`, the case with the same title in `after`, or null.
std::vector<const Case*> successors(const TestFile& before, const TestFile& after);

}  // namespace regreen::enzyme
