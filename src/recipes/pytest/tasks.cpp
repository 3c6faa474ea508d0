#include "recipes/pytest/tasks.h"

#include "base/regex.h"
#include "judge/file_roles.h"
#include "recipes/pytest/commands.h"
#include "recipes/pytest/module_text.h"
#include "recipes/pytest/rules/rules.h"
#include "recipes/targets.h"

namespace regreen::pytest {
namespace {

using Paths = std::set<std::string>;

bool is_python(const std::string& path) { return path.ends_with(".py"); }

Result<> check_is_python(const std::string& name, const std::string& /*text*/) {
  if (is_python(name)) return {};
  return fail(ErrorKind::usage, "{} is not a Python file", name);
}

bool has_test_cases(Suite& suite, const Module& module) {
  return std::ranges::any_of(suite.classes_in(module), [](const Class* found) {
    const auto is_of_library = [](const Node& base) { return base.text().ends_with("TestCase"); };
    return (found->has_tests() || found->members.contains("runTest")) && !found->is_local() &&
           (found->is_test_case() || std::ranges::any_of(found->unknown_bases, is_of_library));
  });
}

// Whether its new form works for TestCase classes too, so that each file which uses it can move by itself.
bool has_only_assertions(const Module& module) {
  static const Regex more(
      R"(TestCase|class Test|setUp|tearDown|Cleanup|subTest|enter(Class)?Context|_testMethodName|self\.id\()");
  return !more.search(module.text());
}

// The modules that must be converted for this one to do without TestCase.
Paths modules_needed_by(Suite& suite, const Module& module) {
  static const Regex uses_test_case(
      R"(\.(assert[A-Z]\w*|fail|skipTest|subTest|add(Class)?Cleanup|enter(Class)?Context|_testMethodName)\b|)"
      R"(self\.id\(|setUp|tearDown|TestCase)");
  Paths paths;
  const auto add = [&](const Module* other) {
    if (other != nullptr && other != &module) paths.insert(other->path());
  };
  for (const Class* found : suite.classes_in(module)) {
    for (const Class* base : found->lookup_order) {
      if (base->module != nullptr &&
          (base->is_test_case() || suite.is_mixin_named_as_test(*base) || uses_test_case.search(base->node.text())))
        add(base->module);
    }
  }
  Strings imported = module.star_imports();
  for (const auto& [name, dotted] : module.imports()) imported.push_back(dotted);
  for (const auto& dotted : imported) {
    const Module* home = suite.imported_module(module, dotted);
    const bool is_whole = home != nullptr;
    if (!is_whole) home = suite.imported_module(module, dotted.substr(0, dotted.rfind('.') + 1));
    if (home == nullptr || !is_test_file(home->path()) || !uses_test_case.search(home->text())) continue;
    const Class* found = suite.imported_class(module, dotted);
    const std::string_view name = std::string_view(dotted).substr(dotted.rfind('.') + 1);
    const auto is_helper = [&](const Node& function) {
      return (is_whole || function.field("name").text() == name) && !enclosing(function, "class_definition") &&
             uses_test_case.search(function.text());
    };
    const auto is_taken = [&](const Class* own) { return own->is_test_case() && has_word(module.text(), own->name); };
    const bool takes_test_case = (found != nullptr && found->is_test_case()) ||
                                 (dotted.ends_with('.') && has_test_cases(suite, *home)) ||
                                 (is_whole && std::ranges::any_of(suite.classes_in(*home), is_taken));
    if (takes_test_case || std::ranges::any_of(home->all("function_definition"), is_helper)) add(home);
  }
  return paths;
}

struct Group {
  Paths own;     // no other task has these
  Paths shared;  // mixins and helpers that each task converts in the same way
};

Group group_of(Suite& suite, const std::string& path, const Strings& named) {
  Group group{{path}};
  for (Strings open = {path}; !open.empty();) {
    const Module* module = suite.module(open.back());
    open.pop_back();
    for (const auto& needed : modules_needed_by(suite, *module)) {
      if (!is_test_file(needed) && !has(named, needed)) continue;
      const Module& other = *suite.module(needed);
      Paths& paths = has_only_assertions(other) && !has_test_cases(suite, other) ? group.shared : group.own;
      if (paths.insert(needed).second) open.push_back(needed);
    }
  }
  return group;
}

bool had_unittest_command(const ChangedFile& file) {
  return !is_test_file(file.path()) && has_unittest_command(file.before.text());
}

bool overlap(const Paths& some, const Paths& others) {
  return std::ranges::any_of(some, [&](const std::string& path) { return others.contains(path); });
}

// A subclass that stays behind would lose TestCase with its base, and pytest would drop its tests in silence.
Result<> check_none_left_behind(Suite& suite, const Project& project, const FileOverlay& base, const ReadModule& read,
                                const Paths& moving) {
  Strings names;
  for (const auto& path : moving) {
    for (const Class* found : suite.classes_in(*suite.module(path))) names.push_back(Regex::escape(found->name));
  }
  const auto mention = Regex::parse(fmt::format(R"(\b({})\b)", join(names, "|")));
  for (const auto& path : TRY(project.list(".", base))) {
    if (!is_python(path) || moving.contains(path) || (mention && !mention->search(read(path).value_or("")))) continue;
    const Module* module = suite.module(path);
    if (module == nullptr || !has_test_cases(suite, *module)) continue;
    for (const auto& needed : modules_needed_by(suite, *module)) {
      if (moving.contains(needed))
        return fail(ErrorKind::usage,
                    "{} depends on {} too, so they must move together. Name it as well, or their folder",
                    project.shown(path), project.shown(needed));
    }
  }
  return {};
}

}  // namespace

Result<std::vector<Task>> tasks_for(const Project& project, const RecipeOptions& options, const FileOverlay& base) {
  LazyReader files(project);
  const ReadModule read = module_reader(files, base);
  const auto may_have_tests = [](const std::string& path, const std::string& text) {
    return contains(text, "class ") && (is_test_file(path) || contains(text, "TestCase"));
  };
  const Strings named = TRY(targets_in(project, options, base, {is_python, may_have_tests, check_is_python}));
  Suite suite(named, read);
  std::vector<Group> groups;
  for (const auto& path : named) {
    const Module* module = suite.module(path);
    if (module == nullptr || !has_test_cases(suite, *module)) continue;
    Group group = group_of(suite, path, named);
    std::erase_if(groups, [&](const Group& other) {
      if (!overlap(group.own, other.own)) return false;
      group.own.insert(other.own.begin(), other.own.end());
      group.shared.insert(other.shared.begin(), other.shared.end());
      return true;
    });
    groups.push_back(std::move(group));
  }
  std::vector<Task> tasks;
  Paths moving;
  const Strings all = TRY(project.list(".", base));
  for (const auto& [own, shared] : groups) {
    Task task;
    Strings helpers(shared.begin(), shared.end());
    for (const auto& path : own) (has_test_cases(suite, *suite.module(path)) ? task.files : helpers).push_back(path);
    task.target = project.shown(task.files.front());
    task.scope.targets = task.files;
    append(task.scope.targets, helpers);
    // For `verify`, the commands must change too. The old tests run with the old settings, so a lost test is seen.
    if (!base.empty()) task.scope.tolerates = task.scope.tolerates_in_manifest = had_unittest_command;
    for (const auto& glob : options.allow) task.scope.allowed.push_back(project.from_root(glob));
    // A collector is a target, since it may lie among the tests. The job finds it among what is allowed.
    for (const auto& [path, text] : converted_collectors(task.files, all, read)) {
      if (has(task.scope.targets, path)) continue;
      task.scope.targets.push_back(path);
      task.scope.allowed.push_back(path);
    }
    moving.insert(own.begin(), own.end());
    tasks.push_back(std::move(task));
  }
  TRY(files.check());
  if (!moving.empty()) TRY(check_none_left_behind(suite, project, base, read, moving));
  std::ranges::sort(tasks, {}, &Task::target);
  return tasks;
}

Result<Strings> files_for_pytest_only(const Project& project, const RecipeOptions& options) {
  LazyReader files(project);
  const FileOverlay unchanged;
  const auto may_have_tests = [](const std::string& path, const std::string& text) {
    return is_test_file(path) || contains(text, "    def test");
  };
  RecipeOptions quiet = options;
  quiet.on_skip = nullptr;
  const Strings named = TRY(targets_in(project, quiet, unchanged, {is_python, may_have_tests, check_is_python}));
  Suite suite(named, module_reader(files, unchanged));
  const auto is_plain_class = [&](const Class* found) {
    return (found->is_collected() || found->members.contains("__test__")) && !suite.is_mixin_named_as_test(*found);
  };
  Strings found;
  for (const Module* module : suite.modules(named)) {
    const bool has_functions = is_test_file(module->path()) && contains(module->text(), "\ndef test");
    if (!has_test_cases(suite, *module) &&
        (has_functions || std::ranges::any_of(suite.classes_in(*module), is_plain_class)))
      found.push_back(module->path());
  }
  TRY(files.check());
  return found;
}

}  // namespace regreen::pytest
