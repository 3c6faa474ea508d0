#include "recipes/enzyme/jest_dom_setup.h"

#include <algorithm>

#include "base/regex.h"
#include "judge/file_roles.h"
#include "propose/saved_text.h"
#include "recipes/enzyme/migration.h"
#include "recipes/enzyme/side_files.h"
#include "recipes/javascript/config_file.h"

namespace regreen::enzyme {
namespace {

constexpr std::string_view kJestDom = "@testing-library/jest-dom";
constexpr std::string_view kSetupKey = "setupFilesAfterEnv";

bool is_jest_dom_import(const Node& statement) {
  static const Regex import(R"((import|require\()\s*['"]@testing-library/jest-dom(/[\w-]+)?['"]\)?;?)");
  return import.matches(statement.text());
}

bool loads_a_module(const Node& statement) {
  static const Regex require(R"(^((const|let|var) [^=]+=\s*)?require\()");
  return statement.kind() == "import_statement" || require.search(statement.text());
}

// The import goes after those at the top of the script. Without any, it goes before the first statement.
std::string with_side_effect_import(const Source& script, const std::string& module) {
  const std::string& text = script.text();
  const Nodes statements = script.root().named_children();
  const auto is_module_syntax = [](const Node& node) {
    return js::is_one_of(node.kind(), {"import_statement", "export_statement"});
  };
  const bool uses_import = std::ranges::any_of(statements, is_module_syntax) ||
                           (Regex(R"(\.(tsx?|m[jt]s)$)").search(script.path()) && !contains(text, "require("));
  const Nodes strings = js::all_of_kind(script.root(), "string");
  const std::string name = js::quoted(module, strings.empty() ? '\'' : strings.front().text().front());
  const bool has_semicolons = statements.empty() || Regex(R"((?m);\s*$)").search(text);
  const std::string line = (uses_import ? "import " + name : "require(" + name + ")") + (has_semicolons ? ";\n" : "\n");

  Node last;
  for (const auto& statement : statements) {
    const bool is_directive = Regex(R"(['"]use \w+['"];?)").matches(statement.text());
    if (!is_directive && !(uses_import ? statement.kind() == "import_statement" : loads_a_module(statement))) break;
    last = statement;
  }
  std::size_t place = last ? whole_lines(text, last.span()).end : text.size();
  if (!last && !statements.empty()) {
    // A comment directly above the first statement belongs to that statement, unless it is a block at the file's head.
    Node first = statements.front();
    while (first.previous().text().starts_with("//") && first.previous().line() + 1 == first.line())
      first = first.previous();
    place = whole_lines(text, first.span()).begin;
  }
  const std::string head = text.substr(0, place);
  const bool needs_gap = !last && !statements.empty();
  return head + (head.empty() || head.ends_with('\n') ? "" : "\n") + line + (needs_gap ? "\n" : "") +
         text.substr(place);
}

// The settings with a further set-up file. Nothing if they are not written out.
std::optional<std::string> with_setup_entry(const ConfigFile& config, const std::string& entry) {
  const Node settings = config.jest_settings();
  if (!settings || member_named(settings, "setupTestFrameworkScriptFile") || member_named(settings, "projects"))
    return std::nullopt;
  if (const Node member = member_named(settings, kSetupKey)) {
    if (js::value_of(member).kind() != "array") return std::nullopt;
    return config.with_item(js::value_of(member), config.string_for(entry));
  }
  const Nodes members = settings.named_children();
  const bool quotes_keys = members.empty() || members.front().field("key").kind() == "string";
  const std::string key(kSetupKey);
  return config.with_item(
      settings, fmt::format("{}: [{}]", quotes_keys ? config.string_for(key) : key, config.string_for(entry)));
}

std::string in_folder(const std::string& folder, const std::string& name) {
  return (fs::path(folder) / name).lexically_normal();
}

// Empty unless exactly one file holds Jest's settings.
Result<std::string> settings_file_of(const Project& project, const JestSetup& setup) {
  if (!setup.config_file.empty()) return setup.config_file;
  // Jest searches upwards from the current folder, and its root is the folder that has its settings.
  if (!is_within(project.folder, canonical_path(project.root / setup.root))) return "";
  Strings found;
  for (const std::string name :
       {"jest.config.js", "jest.config.cjs", "jest.config.mjs", "jest.config.ts", "jest.config.json", "package.json"}) {
    const Content text = TRY(project.read(in_folder(setup.root, name), {}));
    if (text && (name != "package.json" || parse_json(*text).contains("jest")))
      found.push_back(in_folder(setup.root, name));
  }
  return found.size() == 1 ? found.front() : "";
}

// A new set-up file, and the entry for it in Jest's settings.
Result<std::map<std::string, std::string>> new_setup_for(const Project& project, const JestSetup& setup,
                                                         const std::string& module) {
  std::map<std::string, std::string> texts;
  const std::string settings = TRY(settings_file_of(project, setup));
  if (settings.empty() || !is_file(project.root / settings)) return texts;
  // In TypeScript, the import also declares the matchers' types. The name is the same whichever test file asks.
  const bool is_typed = is_file(project.root / setup.root / "tsconfig.json");
  for (const std::string stem : {"jest.setup", "setupTests"}) {
    const auto exists = [&](const char* suffix) { return is_file(project.root / setup.root / (stem + suffix)); };
    if (std::ranges::any_of(std::array{".js", ".jsx", ".cjs", ".mjs", ".ts", ".tsx"}, exists)) continue;
    const std::string name = stem + (is_typed ? ".ts" : ".js");
    const ConfigFile config(settings, decoded(TRY(read_file(project.root / settings))));
    const auto registered = with_setup_entry(config, "<rootDir>/" + name);
    if (!registered) break;
    const std::string quoted_module = config.string_for(module);
    texts[settings] = *registered;
    texts[in_folder(setup.root, name)] =
        is_typed ? "import " + quoted_module + ";\n" : "require(" + quoted_module + ");\n";
    break;
  }
  return texts;
}

Strings setup_entries_of(const ConfigFile& config) {
  Strings entries;
  for (const auto& entry : js::value_of(member_named(config.jest_settings(), kSetupKey)).named_children())
    entries.push_back(js::string_value(entry).value_or(canonical(entry)));
  return entries;
}

std::string without_setup_entries(const Source& file) {
  const ConfigFile config(file.path(), file.text());
  const Node member = member_named(config.jest_settings(), kSetupKey);
  return js::value_of(member).kind() == "array" ? config.without_item(member) : file.text();
}

// The entries that the change adds at the end of setupFilesAfterEnv. None if it changes any other setting.
Strings added_setup_entries(const ChangedFile& file) {
  const std::string& path = file.path();
  if (!contains(file.after.text(), kSetupKey) || !(is_script(path) || path.ends_with(".json"))) return {};
  const Strings old = setup_entries_of({path, file.before.text()});
  const Strings now = setup_entries_of({path, file.after.text()});
  if (now.size() <= old.size() || !std::equal(old.begin(), old.end(), now.begin())) return {};
  const std::string before = without_setup_entries(file.before), after = without_setup_entries(file.after);
  const bool is_otherwise_same =
      is_manifest(path) ? !changes_runner_settings(path, before, after)
                        : canonical(ConfigFile(path, before).root()) == canonical(ConfigFile(path, after).root());
  return is_otherwise_same ? Strings(now.begin() + std::ssize(old), now.end()) : Strings();
}

}  // namespace

Result<JestDomSetup> JestDomPlanner::plan(const TestFile& file, const Packages& packages, MutationRunner& runner,
                                          ProjectTools& tools) {
  const std::string key = runner.jest().project_of(file.path()) + fs::path(file.path()).extension().string();
  const auto is_current = [&](const auto& edit) { return project_.holds(edit.first, edit.second.before); };
  if (!plans_.contains(key) || !std::ranges::all_of(plans_.at(key).edits, is_current)) {
    const std::string module = fmt::format("{}{}", kJestDom, packages.jest_dom.major < 5 ? "/extend-expect" : "");
    JestDomSetup setup = TRY(try_edits(file, module, runner, tools));
    plans_[key] = std::move(setup);
  }
  return plans_.at(key);
}

Result<JestDomSetup> JestDomPlanner::try_edits(const TestFile& file, const std::string& module, MutationRunner& runner,
                                               ProjectTools& tools) const {
  TRY(tools.task().show_progress("trying jest-dom in Jest's set-up"));
  const JestSetup setup = TRY(runner.jest().inspect_setup(file.path(), module));
  if (setup.added_matchers.empty() || !setup.replaced_matchers.empty()) return JestDomSetup();

  std::map<std::string, std::string> texts;
  const auto own = std::ranges::find_if(setup.setup_files, [&](const std::string& path) {
    return is_script(path) && !is_generated(path) && project_.is_reached_without_links(path);
  });
  if (own != setup.setup_files.end())
    texts[*own] = with_side_effect_import(Source(*own, decoded(TRY(read_file(project_.root / *own)))), module);
  else if (setup.takes_more_files && may_edit_settings_)
    texts = TRY(new_setup_for(project_, setup, module));

  ChangeSet edits;
  for (const auto& [path, text] : texts) {
    const Content bytes = TRY(project_.read(path, {}));
    if (!check_editable(path, bytes.value_or("")) || !project_.holds(path, bytes)) return JestDomSetup();
    const std::string formatted = is_script(path) ? TRY(tools.format(path, decoded(bytes.value_or("")), text)) : text;
    const std::string after = TRY(encoded_like(formatted, bytes.value_or("")));
    edits[path] = {bytes, after};
    if (!bytes) runner.jest().add_setup_file(path);
  }
  if (edits.empty()) return JestDomSetup();

  const std::string use = "it('has the matchers', () => {\n  expect(document.body).toBeInTheDocument();\n});\n";
  const TestFile trial(file.path(), use);
  if (tally_of(TRY(runner.run({trial, {}, edits}, {whole_file(trial)}))).passed == 0) return JestDomSetup();
  if (TRY(tools.objects("eslint", edits))) return JestDomSetup();
  // The types come with the import only if the same tsconfig covers both files.
  ChangeSet with_use = edits;
  with_use[file.path()] = {file.text(), file.text() + "\n" + use};
  if (TRY(tools.objects("tsc", with_use))) return JestDomSetup();
  return JestDomSetup{edits, setup.added_matchers};
}

ChangeSet with_jest_dom_if_used(ChangeSet change, const JestDomSetup& setup) {
  std::erase_if(change, [&](const auto& file) {
    return setup.edits.contains(file.first) && setup.edits.at(file.first) == file.second;
  });
  const auto needs_setup = [&](const auto& file) {
    const std::string text = file.second.after.value_or("");
    return is_script(file.first) && !contains(text, kJestDom) &&
           std::ranges::any_of(setup.matchers, [&](const std::string& name) { return has_word(text, name); });
  };
  if (std::ranges::any_of(change, needs_setup)) change.insert(setup.edits.begin(), setup.edits.end());
  return change;
}

bool is_same_apart_from_jest_dom(const ChangedFile& file) {
  const auto others_in = [](const Source& script) {
    Strings others;
    for (const auto& statement : script.root().named_children()) {
      if (!is_jest_dom_import(statement)) others.push_back(canonical(statement));
    }
    return others;
  };
  return others_in(file.before) == others_in(file.after);
}

bool only_imports_jest_dom(const ChangedFile& file) {
  return is_script(file.path()) && !contains(file.before.text(), kJestDom) &&
         std::ranges::any_of(file.after.root().named_children(), is_jest_dom_import) &&
         is_same_apart_from_jest_dom(file);
}

bool only_adds_setup_files(const ChangedFile& file) { return !added_setup_entries(file).empty(); }

bool only_registers_jest_dom(const ChangedFile& file, const ChangeSet& change) {
  const auto is_jest_dom = [&](const std::string& entry) {
    const std::string path = in_folder(fs::path(file.path()).parent_path(), replace_all(entry, "<rootDir>", "."));
    if (!change.contains(path)) return entry == kJestDom || entry == std::string(kJestDom) + "/extend-expect";
    return !change.at(path).before && only_imports_jest_dom(parse_change({*change.find(path)}).front());
  };
  const Strings entries = added_setup_entries(file);
  return !entries.empty() && std::ranges::all_of(entries, is_jest_dom);
}

}  // namespace regreen::enzyme
