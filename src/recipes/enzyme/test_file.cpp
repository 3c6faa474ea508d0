#include "recipes/enzyme/test_file.h"

#include <algorithm>

#include "base/files.h"
#include "base/regex.h"
#include "judge/changed_file.h"
#include "judge/file_roles.h"
#include "propose/saved_text.h"
#include "syntax/imports.h"
#include "testing/pairing.h"

namespace regreen::enzyme {
namespace {

using js::is_one_of;

// The names in a callee such as `it.skip.each(table)`. Empty for any other kind of expression.
Strings callee_names(const Node& callee) {
  if (callee.kind() == "identifier") return {std::string(callee.text())};
  if (const Call each = js::call_at(callee)) return each.name == "each" ? callee_names(each.callee) : Strings();
  Strings names = callee.kind() == "member_expression" ? callee_names(callee.field("object")) : Strings();
  if (!names.empty()) names.push_back(js::property_of(callee));
  return names;
}

bool is_skipping(const Call& call) {
  const Strings names = callee_names(call.callee);
  return names.front().starts_with('x') || has(names, "skip") || has(names, "todo");
}

std::string title_of(const Call& call) { return js::string_value(call[0]).value_or(canonical(call[0])); }

// A module path or an alias, as in "test/helpers" or "@/test/helpers", starts from some folder above the importer.
Strings possible_paths_of(const std::string& module, const std::string& importer) {
  const bool is_relative = module.starts_with('.');
  Strings folders;
  for (fs::path folder = fs::path(importer).parent_path(); !is_relative && !folder.empty();)
    folders.push_back(folder = folder.parent_path());
  std::string imports = fmt::format("import {};", js::quoted(module, '"'));
  static const Regex aliased(R"([@~#][\w-]*/(.+))");
  if (std::string rest; aliased.matches(module, &rest)) imports += fmt::format("import {};", js::quoted(rest, '"'));
  return possible_imports(Source(importer, imports), folders);
}

bool any_contains(const Nodes& code, const Node& node) {
  return std::ranges::any_of(code, [&](const Node& part) { return part.holds(node); });
}

}  // namespace

Expectation expectation_from_matcher_call(const Node& expression) {
  const Call matcher = js::call_at(expression);
  const bool is_negated = js::property_of(matcher.object) == "not";
  const Call expect = js::call_at(is_negated ? matcher.object.field("object") : matcher.object);
  return expect.is("", "expect") ? Expectation{expect, matcher, is_negated} : Expectation();
}

Expectation expectation_with_subject(const Node& subject) {
  const Call expect = js::call_taking(subject);
  if (!expect.is("", "expect")) return {};
  const Node next = js::member_on(expect.node);
  return expectation_from_matcher_call(js::call_on(js::property_of(next) == "not" ? next : expect.node).node);
}

std::vector<Expectation> expectations_in(const Node& top) {
  std::vector<Expectation> found;
  for (const auto& call : js::all_of_kind(top, "call_expression")) {
    if (auto expectation = expectation_from_matcher_call(call)) found.push_back(std::move(expectation));
  }
  return found;
}

TestFile::TestFile(std::string path, std::string text, Reader read)
    : source_(std::move(path), std::move(text)), bindings_(source_.root()), read_(std::move(read)) {
  find_cases();
  Nodes places;
  for (const auto& test : cases_) append(places, places_of(test));
  for (const auto& test : cases_) {
    Nodes code = with_declarations(set_up_of(test, places));
    // A case that reads what only other cases assign depends on those assignments.
    for (const auto& name : js::names_in(test.node())) {
      const Binding* binding = bindings_.of(name);
      if (binding == nullptr || binding->initial()) continue;
      const auto is_reached = [&](const Node& assignment) { return any_contains(code, assignment); };
      if (binding->assignments.empty() || std::ranges::any_of(binding->assignments, is_reached)) continue;
      append(code, binding->assignments);
      code = with_declarations(code);
    }
    code_.push_back(code);
  }
}

void TestFile::find_cases() {
  for (const auto& call : js::calls_in(root())) {
    const Strings names = callee_names(call.callee);
    if (names.empty() || call.name == "each" || call.arguments.empty()) continue;
    if (const Binding* binding = binding_of(call.callee); binding != nullptr && binding->module().empty()) continue;
    if (is_one_of(names.front(), {"describe", "xdescribe", "fdescribe"})) groups_.push_back(call);
    if (is_one_of(names.front(), {"beforeEach", "afterEach", "beforeAll", "afterAll"})) hooks_.push_back(call);
    if (!is_one_of(names.front(), {"it", "test", "xit", "xtest", "fit"})) continue;
    if (names.size() > 1 && !is_one_of(names[1], {"skip", "only", "each", "todo", "concurrent", "failing"})) continue;

    Case test{static_cast<int>(cases_.size()), call, "", is_skipping(call)};
    for (const auto& group : groups_) {
      if (!group.node.holds(call.node)) continue;
      test.title += title_of(group) + " > ";
      test.is_skipped |= is_skipping(group);
    }
    test.title += title_of(call);
    cases_.push_back(test);
  }
}

const Case* TestFile::case_around(Span span) const {
  const auto found = std::ranges::find_if(cases_, [&](const Case& test) { return test.node().span().holds(span); });
  return found != cases_.end() ? &*found : nullptr;
}

// The case itself, and each use of a named function that declares the case or leads to such a function.
Nodes TestFile::places_of(const Case& test) const {
  Nodes places = {test.node()};
  for (std::size_t next = 0; next < places.size(); ++next) {
    for (Node function = js::function_around(places[next]); function; function = js::function_around(function)) {
      const Node named = function.field("name") ? function : js::with_wrappers(function).parent();
      const Binding* binding = bindings_.of(named.field("name"));
      for (const auto& read : binding != nullptr ? binding->reads : Nodes()) {
        if (std::ranges::find(places, read) == places.end()) places.push_back(read);
      }
    }
  }
  return places;
}

Nodes TestFile::set_up_of(const Case& test, const Nodes& places_of_all) const {
  Nodes code = {test.node()};
  for (const auto& place : places_of(test)) {
    if (const Call call = js::call_at(place.parent()); call.callee == place) append(code, call.arguments);
    for (Node block = place.parent(); block; block = block.parent()) {
      if (!is_one_of(block.kind(), {"statement_block", "program"})) continue;
      for (const auto& statement : block.named_children()) {
        const auto is_inside = [&](const Node& other) { return statement.holds(other); };
        if (is_one_of(statement.kind(), {"expression_statement", "if_statement"}) &&
            std::ranges::none_of(places_of_all, is_inside) && std::ranges::none_of(groups_, is_inside, &Call::node) &&
            !configures_enzyme(*this, statement) && std::ranges::find(code, statement) == code.end())
          code.push_back(statement);
      }
    }
  }
  return code;
}

Nodes TestFile::with_declarations(Nodes code) const {
  for (std::size_t next = 0; next < code.size(); ++next) {
    if (code[next].kind() == "import_statement") continue;
    for (const auto& name : js::names_in(code[next])) {
      const Binding* binding = bindings_.of(name);
      if (binding != nullptr && !binding->is_parameter && !any_contains(code, binding->declaration))
        code.push_back(binding->declaration);
    }
  }
  return code;
}

std::string TestFile::fingerprint(const Case& test) const {
  std::string print;
  for (const auto& part : code_of(test)) {
    if (part.kind() == "import_statement") continue;
    print += canonical(part) + "\n";
    for (const auto& name : js::names_in(part)) {
      const Binding* binding = bindings_.of(name);
      if (binding != nullptr && binding->declaration.kind() == "import_statement")
        print += binding->module() + binding->imported_name();
    }
  }
  return print;
}

bool TestFile::uses_enzyme(const Case& test) const { return touches_enzyme(code_of(test)); }

bool TestFile::touches_enzyme(const Nodes& code) const {
  for (const auto& part : code) {
    if (part.kind() == "import_statement") continue;
    for (const auto& name : js::names_in(part)) {
      // A type does nothing when the tests run.
      if (name.kind() != "type_identifier" && comes_from_enzyme(name)) return true;
      const Call call = name.text() == "require" ? js::call_at(name.parent()) : Call();
      if (call && is_enzyme_package(js::string_value(call[0]).value_or(""))) return true;
    }
  }
  return false;
}

bool TestFile::comes_from_enzyme(const Node& expression) const {
  const Node name = expression.kind() == "member_expression" ? expression.field("object") : expression;
  if (const Binding* binding = bindings_.of(name)) return comes_from_enzyme(*binding);
  // Set-up files often make these global.
  return is_one_of(expression.text(), {"mount", "shallow", "render"}) && js::call_at(expression.parent());
}

bool TestFile::comes_from_enzyme(const Binding& binding) const {
  const auto [known, is_new] = from_enzyme_.try_emplace(&binding, false);
  if (!is_new) return known->second;
  const std::string module = binding.module();
  if (module.empty() || is_enzyme_package(module)) return known->second = !module.empty();
  const TestFile* other = module_of(binding);
  const std::string name = binding.imported_name();
  if (other == nullptr) {
    // The module may be a package, or have an alias that resembles no path, so guess from the name.
    static const Regex helper_name("(mount|shallow)([A-Z].*)?");
    return known->second = helper_name.matches(name == "default" ? binding.name.text() : name);
  }
  const Binding* exported = other->bindings().visible(name, other->root());
  const bool is_whole = name == "default" || name == "*" || exported == nullptr;
  if (!is_whole && !exported->module().empty()) return known->second = other->comes_from_enzyme(*exported);
  return known->second =
             other->touches_enzyme(other->with_declarations({is_whole ? other->root() : exported->declaration})) ||
             (exported == nullptr && contains(other->text(), "export") &&
              Regex(R"(export [^;]*from ['"]enzyme)").search(other->text()));
}

const TestFile* TestFile::module_of(const Binding& binding) const {
  const std::string module = binding.module();
  if (!read_ || module.empty()) return nullptr;
  const auto [known, is_new] = modules_.try_emplace(module);
  for (const auto& candidate : is_new ? possible_paths_of(module, path()) : Strings()) {
    const Content text = languages_of(candidate).empty() ? Content() : read_(candidate);
    if (!text) continue;
    // The helper's own imports are not followed, since they could lead to the whole application.
    known->second = std::make_unique<TestFile>(candidate, decoded(*text));
    break;
  }
  return known->second.get();
}

bool is_enzyme_package(std::string_view module) {
  static const Regex package(R"((@[\w.-]+/)?enzyme(-adapter-[\w.-]+|-to-json)?(/.*)?)");
  return package.matches(module);
}

bool is_test_support(std::string_view path, std::string_view text) {
  static const Regex imports_tool(R"((from |require\()['"](enzyme|@testing-library/))");
  return is_test_file(path) || is_runner_setting(path) || imports_tool.search(text);
}

std::string still_on_enzyme(const Case& test) { return fmt::format("'{}' still uses Enzyme.", test.own_title()); }

bool configures_enzyme(const TestFile& file, const Node& statement) {
  if (statement.kind() != "expression_statement") return false;
  const Call call = js::call_at(statement.named_children().front());
  if (call.is("expect", "addSnapshotSerializer")) return file.uses_enzyme(call.node);
  return call.name == "configure" && (file.comes_from_enzyme(call.callee) || contains(call.callee.text(), "enzyme"));
}

bool is_wrapper_member(std::string_view name) {
  static const Strings members = split(
      "at attr childAt children closest contains containsAllMatchingElements containsAnyMatchingElements "
      "containsMatchingElement context debug detach dive eq equals every everyWhere exists filter filterWhere find "
      "findWhere first forEach get getDOMNode getElement getElements getWrappingComponent hasClass hostNodes html "
      "instance invoke is isEmpty isEmptyRender key last length map matchesElement mount name not parent parents prop "
      "props reduce reduceRight ref render renderProp root setContext setProps setState shallow simulate simulateError "
      "slice some someWhere state tap text type unmount update val",
      ' ');
  return has(members, name);
}

bool may_call_wrapper(const Call& call) {
  return call.object && is_wrapper_member(call.name) &&
         !is_one_of(call.name, {"map", "forEach", "filter", "reduce", "slice", "mount", "shallow"});
}

bool is_on_line(const TestFile& file, const Node& code, int line) {
  return code.line() <= line && line <= line_at(file.text(), code.span().end);
}

std::vector<const Case*> successors(const TestFile& before, const TestFile& after) {
  const auto titles_in = [](const TestFile& file) {
    std::vector<TestKeys> keys;
    for (const auto& test : file.cases()) keys.push_back({test.title});
    return keys;
  };
  std::vector<const Case*> found;
  for (const auto& index : pair_by_keys(titles_in(before), titles_in(after)))
    found.push_back(index ? &after.cases()[*index] : nullptr);
  return found;
}

}  // namespace regreen::enzyme
