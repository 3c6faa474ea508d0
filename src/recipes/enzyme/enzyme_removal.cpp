#include "recipes/enzyme/enzyme_removal.h"

#include <algorithm>

#include "base/json.h"
#include "base/regex.h"
#include "judge/file_roles.h"
#include "propose/saved_text.h"
#include "recipes/enzyme/jest_dom_setup.h"
#include "recipes/enzyme/side_files.h"
#include "recipes/enzyme/test_file.h"
#include "recipes/javascript/config_file.h"

namespace regreen::enzyme {
namespace {

using TextsByPath = std::map<std::string, std::string>;

const Strings kDependencyKeys = {"dependencies", "devDependencies", "optionalDependencies"};

// Enzyme, its adapters, serializers and matchers, and their types. `module` may be a path within such a package.
bool belongs_to_enzyme(std::string_view module) {
  static const Regex package(
      R"((.*node_modules/)?(@[\w.-]+/([\w.-]+__)?)?()"
      R"(enzyme(-adapter-[\w.-]+|-to-json|-matchers)?|(jest|jasmine|chai|should|expect|jest-serializer|jest-environment)-enzyme)"
      R"()(/.*)?)");
  return package.matches(module);
}

Strings enzyme_packages_in(const std::string& manifest) {
  const Json package = parse_json(manifest);
  Strings names;
  for (const auto& key : kDependencyKeys) {
    const Json listed = package.is_object() ? package.value(key, Json()) : Json();
    for (const auto& entry : listed.items()) {
      if (belongs_to_enzyme(entry.key())) names.push_back(entry.key());
    }
  }
  return names;
}

// The nearest package.json in `folder` or above that lists Enzyme. Empty if there is none.
Result<std::string> manifest_with_enzyme(const Project& project, const FileOverlay& overlay, fs::path folder) {
  for (;; folder = folder.parent_path()) {
    std::string path = (folder / "package.json").lexically_normal();
    if (!enzyme_packages_in(TRY(project.read(path, overlay)).value_or("")).empty()) return path;
    if (folder.empty()) return "";
  }
}

// The strings that name one of Enzyme's packages in an import, an export or a call such as require().
Nodes enzyme_modules_in(const Node& subtree) {
  Nodes found;
  subtree.walk([&](const Node& node) {
    if (!js::is_one_of(node.kind(), {"string", "template_string"})) return true;
    const Call call = js::call_taking(node);
    const bool names_module =
        js::is_one_of(node.parent().kind(), {"import_statement", "export_statement", "import_require_clause"}) ||
        js::is_one_of(call.name, {"require", "import"}) || js::is_one_of(call.object.text(), {"jest", "require"});
    if (names_module && belongs_to_enzyme(js::string_value(node).value_or(""))) found.push_back(node);
    return true;
  });
  return found;
}

// The name that a statement such as `global.mount = mount` sets. Empty for any other statement.
std::string global_set_by(const Node& statement) {
  const Node target =
      statement.kind() == "expression_statement" ? statement.named_children().front().field("left") : Node();
  const bool is_global =
      js::is_one_of(js::unwrapped(target.field("object")).text(), {"global", "globalThis", "window"});
  return is_global ? js::property_of(target) : "";
}

// Whether a statement that uses Enzyme does nothing but load it or set it up.
bool only_sets_up_enzyme(const Node& statement, const std::function<bool(const Node&)>& uses_enzyme) {
  const auto does_more = [&](const Call& call) {
    return call.node.parent() != statement && call.name != "require" && !uses_enzyme(call.callee);
  };
  if (std::ranges::any_of(js::calls_in(statement), does_more)) return false;
  if (!global_set_by(statement).empty()) return statement.named_children().front().field("right").kind() != "object";
  if (statement.kind() == "import_statement") return true;
  if (js::is_one_of(statement.kind(), {"lexical_declaration", "variable_declaration"}))
    return statement.named_children().size() == 1 &&
           !js::is_function(statement.named_children().front().field("value"));
  const Call call =
      statement.kind() == "expression_statement" ? js::call_at(statement.named_children().front()) : Call();
  return js::is_one_of(call.name, {"require", "configure", "addSnapshotSerializer", "use", "extend"});
}

// A statement's lines, with the comments directly above it that are about it.
Span lines_with_comments(const std::string& text, const Node& statement) {
  static const Regex about_statement(R"((?i)^//.*(enzyme|adapter|eslint-disable-next-line|@ts-(ignore|expect-error)))");
  Node first = statement;
  while (about_statement.search(first.previous().text()) && first.previous().line() + 1 == first.line())
    first = first.previous();
  const Span span{first.span().begin, statement.span().end};
  const Span lines = whole_lines(text, span);
  const bool has_own_lines = trim(text.substr(lines.begin, span.begin - lines.begin)).empty() &&
                             Regex(R"(\s*(//.*)?\s*)").matches(text.substr(span.end, lines.end - span.end));
  return has_own_lines ? lines : span;
}

// Also removes the blank lines that would be doubled, or left at either end of the text.
std::string without_statements(const std::string& text, const Nodes& statements) {
  std::vector<Span> spans;
  for (const auto& statement : statements) spans.push_back(lines_with_comments(text, statement));
  std::ranges::sort(spans, {}, &Span::begin);
  std::string kept;
  std::size_t from = 0;
  for (const Span span : spans) {
    kept += text.substr(from, std::max(from, span.begin) - from);
    from = span.end;
    while ((kept.empty() || kept.ends_with("\n\n")) && from < text.size() && text[from] == '\n') ++from;
  }
  kept += text.substr(from);
  while (kept.ends_with("\n\n")) kept.pop_back();
  return kept;
}

// Nothing if the script uses Enzyme for more than setting it up. `globals` gets the names of the global variables that
// the script no longer sets.
std::optional<std::string> script_without_enzyme(const std::string& path, const std::string& text, Strings& globals) {
  const TestFile file(path, text);
  const auto declared_by = [&](const Nodes& statements, const Binding* binding) {
    return binding != nullptr &&
           std::ranges::any_of(statements, [&](const Node& node) { return node.holds(binding->name); });
  };
  Nodes removed;
  const auto uses_enzyme = [&](const Node& statement) {
    return !enzyme_modules_in(statement).empty() || std::ranges::any_of(js::names_in(statement), [&](const Node& name) {
      return declared_by(removed, file.bindings().of(name));
    });
  };
  for (std::size_t count = SIZE_MAX; std::exchange(count, removed.size()) != removed.size();) {
    for (const auto& statement : file.root().named_children()) {
      if (std::ranges::count(removed, statement) > 0 || !uses_enzyme(statement)) continue;
      if (!only_sets_up_enzyme(statement, uses_enzyme)) return std::nullopt;
      removed.push_back(statement);
      if (const std::string name = global_set_by(statement); !name.empty()) globals.push_back(name);
    }
  }
  // An import that only the removed statements used goes too, such as chai for `chai.use(chaiEnzyme())`.
  const auto is_removed = [&](const Node& node) {
    return std::ranges::any_of(removed, [&](const Node& statement) { return statement.holds(node); });
  };
  for (const auto& binding : file.bindings().all()) {
    const Node statement =
        binding.declaration.kind() == "import_statement" ? binding.declaration : js::statement_around(binding.name);
    const auto is_beside = [&](const Binding& other) { return statement.holds(other.name); };
    if (!binding.module().empty() && !binding.module().starts_with('.') && !is_removed(binding.name) &&
        !binding.reads.empty() && std::ranges::all_of(binding.reads, is_removed) &&
        std::ranges::count_if(file.bindings().all(), is_beside) == 1)
      removed.push_back(statement);
  }
  return without_statements(text, removed);
}

bool is_settings_file(const std::string& path, const std::string& text) {
  static const Regex name(R"((^|/)(package\.json|[jt]sconfig[^/]*\.json|[^/]*jest[^/]*\.json)$)");
  static const Regex key(
      R"(\b(setupFiles\w*|setupTestFrameworkScriptFile|snapshotSerializers|testEnvironment)['"]?\s*:)");
  return name.search(path) || (is_script(path) && key.search(text));
}

// Finds the items of a file of settings that name Enzyme's packages, or set-up files that are to be deleted.
class SettingsCleaner {
 public:
  SettingsCleaner(std::string path, const Strings& deleted) : path_(std::move(path)), deleted_(deleted) {}

  std::string cleaned(std::string text) const {
    for (;;) {
      const ConfigFile config(path_, text);
      const Node item = first_obsolete_item(config);
      if (!item) return text;
      text = config.without_item(item);
    }
  }

 private:
  bool is_obsolete(const Node& value) const {
    const Call call = js::call_at(value);
    const std::string entry = js::string_value(call.is("require", "resolve") ? call[0] : value).value_or("");
    const fs::path file = (fs::path(path_).parent_path() / replace_all(entry, "<rootDir>", ".")).lexically_normal();
    return belongs_to_enzyme(entry) || std::ranges::any_of(deleted_, [&](fs::path path) {
             return path == file || path.replace_extension() == file;
           });
  }

  Node first_obsolete_item(const ConfigFile& config) const {
    for (const auto& member : js::all_of_kind(config.root(), "pair")) {
      const std::string key = js::key_of(member);
      const Node value = js::value_of(member);
      if (has(kDependencyKeys, js::key_of(member.parent().parent())) && belongs_to_enzyme(key)) return member;
      if (key == "setupTestFrameworkScriptFile" && is_obsolete(value)) return member;
      if (value.kind() != "array" ||
          !js::is_one_of(key, {"setupFiles", "setupFilesAfterEnv", "snapshotSerializers", "types"}))
        continue;
      const Nodes entries = value.named_children();
      const auto entry = std::ranges::find_if(entries, [&](const Node& node) { return is_obsolete(node); });
      // In a tsconfig, an empty `types` means something else than none.
      if (entry != entries.end()) return entries.size() == 1 && key != "types" ? member : *entry;
    }
    return {};
  }

  std::string path_;
  const Strings& deleted_;
};

// Whether settings still name Enzyme in a place where it takes effect, such as a script or Jest's environment.
bool settings_need_enzyme(const std::string& path, const std::string& text) {
  const ConfigFile config(path, text);
  Nodes parts = {config.root()};
  if (path.ends_with("package.json"))
    parts = {member_named(config.top_value(), "jest"), member_named(config.top_value(), "scripts")};
  const auto names_enzyme = [](const Node& string) {
    const std::string value = js::string_value(string).value_or("");
    return belongs_to_enzyme(value) || Regex(R"([ =]\S*(enzyme-to-json|jest-enzyme|--env[ =]enzyme))").search(value);
  };
  return std::ranges::any_of(parts, [&](const Node& part) {
    return part && std::ranges::any_of(js::all_of_kind(part, "string"), names_enzyme);
  });
}

bool reads_global(const std::string& path, const std::string& text, const std::string& name) {
  if (!is_script(path) || !has_word(text, name)) return false;
  if (Regex(R"(\b(global|globalThis|window)\.)" + Regex::escape(name) + R"(\b)").search(text)) return true;
  const TestFile file(path, text);
  return std::ranges::any_of(js::names_in(file.root()), [&](const Node& node) {
    return node.text() == name && file.bindings().of(node) == nullptr;
  });
}

class RemovalPlanner {
 public:
  RemovalPlanner(const Project& project, const FileOverlay& overlay, std::string manifest)
      : project_(project), overlay_(overlay), manifest_(std::move(manifest)) {}

  Result<EnzymeRemoval> plan() {
    TRY(read_files());
    Strings globals;
    for (auto& [path, text] : texts_) {
      if (removal_.has_tests) return removal_;
      if (is_script(path) && !is_settings_file(path, text) && contains(text, "enzyme"))
        clean_script(path, text, globals);
    }
    for (const auto& [path, text] : texts_) {
      const auto is_read = [&](const std::string& name) { return reads_global(path, text, name); };
      if (std::ranges::any_of(globals, is_read)) removal_.obstacles.push_back(path);
    }
    declare_packages_that_enzyme_brought();
    Strings deleted;
    std::ranges::copy_if(emptied_, std::back_inserter(deleted),
                         [&](const auto& path) { return !is_mentioned(path, cleaned_settings({path})); });
    texts_ = cleaned_settings(deleted);
    for (const auto& [path, text] : texts_) {
      if (is_settings_file(path, text) && contains(text, "enzyme") && settings_need_enzyme(path, text))
        removal_.obstacles.push_back(path);
    }
    if (!removal_.has_tests && removal_.obstacles.empty()) TRY(collect_change(deleted));
    return removal_;
  }

 private:
  // The whole repository is read, since a package may use another package's hoisted copy of Enzyme.
  Result<> read_files() {
    std::map<fs::path, std::string> manifests;  // by folder
    for (const auto& path : TRY(project_.list(".", overlay_))) {
      if (!is_script(path) && !is_settings_file(path, "") && !Regex(R"(\.(vue|svelte|coffee)$)").search(path)) continue;
      const fs::path folder = fs::path(path).parent_path();
      if (!manifests.contains(folder))
        manifests[folder] = manifest_with_enzyme(project_, overlay_, folder).value_or("");
      if (!manifests[folder].empty() && manifests[folder] != manifest_) continue;
      const Result<Content> bytes = project_.read(path, overlay_);
      if (bytes && !*bytes) continue;
      const bool mentions_enzyme = !bytes || contains(replace_all(**bytes, {"\0", 1}, ""), "enzyme");
      const bool is_editable = bytes && check_editable(path, **bytes) && Source::is_small_enough(**bytes) &&
                               (is_script(path) || path.ends_with(".json"));
      if (is_editable) originals_[path] = texts_[path] = decoded(**bytes);
      if (!is_editable && mentions_enzyme) removal_.obstacles.push_back(path);
    }
    return {};
  }

  void clean_script(const std::string& path, std::string& text, Strings& globals) {
    const TestFile file(path, text);
    if (enzyme_modules_in(file.root()).empty()) return;
    removal_.has_tests |= !file.cases().empty();
    const fs::path folder = fs::path(manifest_).parent_path();
    const bool is_in_package = (folder.empty() || is_within(path, folder)) && project_.is_reached_without_links(path);
    const auto cleaned =
        is_in_package && !removal_.has_tests ? script_without_enzyme(path, text, globals) : std::nullopt;
    if (!cleaned) return removal_.obstacles.push_back(path);
    text = *cleaned;
    if (Source(path, text).root().named_children().empty()) emptied_.push_back(path);
  }

  // A file may import a package, such as react-test-renderer, that is installed only as a dependency of Enzyme's.
  void declare_packages_that_enzyme_brought() {
    if (!texts_.contains(manifest_)) return;
    for (const auto& package : enzyme_packages_in(texts_.at(manifest_))) {
      const fs::path installed = project_.root / fs::path(manifest_).parent_path() / "node_modules" / package;
      const Json manifest = parse_json(read_file(installed / "package.json").value_or("{}"));
      const Json needed = manifest.is_object() ? manifest.value("dependencies", Json()) : Json();
      for (const auto& entry : needed.items()) {
        if (belongs_to_enzyme(entry.key()) || !is_imported_but_not_listed(entry.key())) continue;
        const Regex listed("(\\s*)" + Regex::escape(to_text(Json(package))) + "\\s*:");
        listed.replace_first(texts_.at(manifest_),
                             fmt::format(R"(\1{}: {},\0)", to_text(Json(entry.key())), to_text(entry.value())));
      }
    }
  }

  bool is_imported_but_not_listed(const std::string& package) const {
    const Regex imports(R"((from |import |require\()['"])" + Regex::escape(package) + R"(['"/])");
    const auto lists_it = [&](const auto& file) {
      return file.first.ends_with("package.json") && contains(file.second, to_text(Json(package)));
    };
    return std::ranges::none_of(texts_, lists_it) &&
           std::ranges::any_of(texts_, [&](const auto& file) { return imports.search(file.second); });
  }

  TextsByPath cleaned_settings(const Strings& deleted) const {
    TextsByPath texts = texts_;
    const fs::path folder = fs::path(manifest_).parent_path();
    for (auto& [path, text] : texts) {
      if ((folder.empty() || is_within(path, folder)) && is_settings_file(path, text))
        text = SettingsCleaner(path, deleted).cleaned(text);
    }
    return texts;
  }

  // Whether a string in another file may name the script, which then has to stay although it is empty.
  static bool is_mentioned(const std::string& script, const TextsByPath& texts) {
    const fs::path file = script;
    const std::string stem = file.stem() == "index" ? file.parent_path().filename() : file.stem();
    const Regex name(R"([/'"` =])" + Regex::escape(stem) + R"((\.[cm]?[jt]sx?)?['"` ])");
    return std::ranges::any_of(texts,
                               [&](const auto& other) { return other.first != script && name.search(other.second); });
  }

  Result<> collect_change(const Strings& deleted) {
    for (const auto& [path, text] : texts_) {
      if (text == originals_.at(path)) continue;
      const std::string bytes = TRY(project_.read(path, overlay_)).value_or("");
      const Content after = has(deleted, path) ? Content() : TRY(encoded_like(text, bytes));
      removal_.change[path] = {bytes, after};
    }
    if (originals_.contains(manifest_)) removal_.packages = enzyme_packages_in(originals_.at(manifest_));
    return {};
  }

  const Project& project_;
  const FileOverlay& overlay_;
  std::string manifest_;
  TextsByPath originals_, texts_;
  Strings emptied_;
  EnzymeRemoval removal_;
};

}  // namespace

Result<EnzymeRemoval> plan_enzyme_removal(const Project& project, const FileOverlay& overlay) {
  const std::string manifest =
      TRY(manifest_with_enzyme(project, overlay, project.folder.lexically_relative(project.root)));
  return manifest.empty() ? EnzymeRemoval() : RemovalPlanner(project, overlay, manifest).plan();
}

Result<Strings> files_that_lose_enzyme(const Project& project, const ChangeSet& change) {
  const auto drops_packages = [](const auto& file) {
    return file.first.ends_with("package.json") && !enzyme_packages_in(file.second.before.value_or("")).empty() &&
           enzyme_packages_in(file.second.after.value_or("")).empty();
  };
  if (std::ranges::none_of(change, drops_packages)) return Strings();
  FileOverlay old_files;
  for (const auto& [path, file] : change) {
    if (!file.before) continue;
    // A set-up file that gains jest-dom is not left empty, and so is not deleted.
    const bool gains_jest_dom = is_script(path) && !is_settings_file(path, *file.before) &&
                                contains(file.after.value_or(""), "@testing-library/jest-dom");
    old_files[path] = *file.before + (gains_jest_dom ? "\nimport '@testing-library/jest-dom';\n" : "");
  }
  const EnzymeRemoval removal = TRY(plan_enzyme_removal(project, old_files));
  Strings paths;
  for (const auto& [path, planned] : removal.change) {
    if (!change.contains(path) || change.at(path).after.has_value() != planned.after.has_value()) return Strings();
    const ChangedFile rest{{path, planned.after.value_or("")}, {path, change.at(path).after.value_or("")}};
    const bool is_as_planned = is_manifest(path) ? !changes_runner_settings(path, rest.before.text(), rest.after.text())
                               : is_script(path) ? is_same_apart_from_jest_dom(rest)
                                                 : canonical(ConfigFile(path, rest.before.text()).root()) ==
                                                       canonical(ConfigFile(path, rest.after.text()).root());
    if (!is_as_planned && !only_registers_jest_dom(rest, change)) return Strings();
    paths.push_back(path);
  }
  return paths;
}

}  // namespace regreen::enzyme
