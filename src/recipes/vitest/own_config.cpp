#include "recipes/vitest/own_config.h"

#include "base/regex.h"
#include "recipes/javascript/config_file.h"

namespace regreen::vitest {
namespace {

constexpr std::string_view kRequireImport = R"(import { createRequire } from "node:module";)";

js::Nodes members_with_key(const ConfigFile& file, std::string_view key) {
  js::Nodes members = js::all_of_kind(file.root(), "pair");
  std::erase_if(members, [&](const Node& member) { return js::key_of(member) != key; });
  return members;
}

Node test_settings_in(const ConfigFile& file) {
  js::Nodes members = members_with_key(file, "test");
  std::erase_if(members, [](const Node& member) { return js::value_of(member).kind() != "object"; });
  return members.size() == 1 ? js::value_of(members.front()) : Node();
}

// Empty if a member of `test` is sure to reach every test file.
std::string why_not_editable(const ConfigFile& file) {
  const Node settings = test_settings_in(file);
  const auto is_written_out = [](const Node& member) { return !js::key_of(member).empty(); };
  if (!settings || !std::ranges::all_of(settings.named_children(), is_written_out))
    return "its `test` is not one object with all its members written out";
  for (const char* key : {"projects", "workspace", "root", "dir"}) {
    if (member_named(settings, key) || member_named(settings.parent().parent(), key))
      return fmt::format("it sets `{}`", key);
  }
  return js::all_of_kind(file.root(), "export_statement").empty() ? "it is not an ES module" : "";
}

// `make` gets the old value, which is null if there is none.
std::string with_setting(const ConfigFile& file, std::string_view key,
                         const std::function<std::string(const Node&)>& make) {
  const Node settings = test_settings_in(file);
  const Node old = member_named(settings, key);
  const std::string member = fmt::format("{}: {}", key, make(old.kind() == "pair" ? js::value_of(old) : old));
  return old ? file.edited({{old.span(), member}}) : file.with_item(settings, member);
}

std::string setup_files_with(const std::string& first, const Node& old) {
  if (old.kind() == "array" && !old.named_children().empty())
    return fmt::format("[{}, {}", first, old.text().substr(1));
  if (!old || old.kind() == "array") return fmt::format("[{}]", first);
  return fmt::format("[{}, {}]{}", first, old.text(), old.kind() == "string" ? "" : ".flat()");
}

}  // namespace

std::string own_config_of(const Project& project, const FileOverlay& base) {
  for (const char* stem : {"vitest.workspace", "vitest.config"}) {
    if (std::string name = config_named(project, stem, base); !name.empty()) return name;
  }
  const std::string vite = config_named(project, "vite.config", base);
  if (vite.empty()) return "";
  const ConfigFile file(vite, read_shown(project, vite, base).value_or(Content()).value_or(""));
  // Plugins have options of this name too, which are patterns.
  const bool has_settings = std::ranges::any_of(
      members_with_key(file, "test"), [](const Node& member) { return js::value_of(member).kind() != "regex"; });
  return has_settings ? vite : "";
}

Result<std::string> config_beside_jest(const std::string& name, std::string text) {
  if (contains(text, kSplitFile) && contains(text, kMatchersFile)) return text;
  const std::string obstacle =
      name.starts_with("vitest.workspace") ? "it lists projects" : why_not_editable({name, text});
  if (!obstacle.empty()) {
    return fail(ErrorKind::usage,
                "cannot keep Jest's files out of {} or give it the strict matchers, since {}. Change that, or "
                "rename the file, so that regreen writes {}, and merge the two when all files have moved",
                name, obstacle, kVitestConfig);
  }
  if (!contains(text, kMatchersFile)) {
    const ConfigFile file(name, text);
    const std::string matchers = file.string_for(fmt::format("./{}", kMatchersFile));
    text = with_setting(file, "setupFiles", [&](const Node& old) { return setup_files_with(matchers, old); });
  }
  if (contains(text, kSplitFile)) return text;
  const bool has_import = has_word(text, "createRequire");
  const ConfigFile file(name, with_setting({name, text}, "exclude", [](const Node& old) {
                          return fmt::format("createRequire(import.meta.url)(\"./{}\").withFilesOnJest({})", kSplitFile,
                                             old.text());
                        }));
  const std::size_t start = file.root().named_children().front().span().begin;
  return file.edited({{{start, start}, has_import ? "" : fmt::format("{}\n", kRequireImport)}});
}

std::string config_without_split(const std::string& name, std::string text, const Strings& globs) {
  const ConfigFile file(name, text);
  for (const auto& call : js::calls_in(file.root())) {
    const Node member = call.node.parent();
    if (member.kind() != "pair" || !contains(call.object.text(), kSplitFile)) continue;
    if (call.name == "withFilesOnJest") {
      text = call[0] ? file.edited({{call.node.span(), std::string(call[0].text())}}) : file.without_item(member);
    } else {
      const std::string_view margin =
          indentation_of(std::string_view(text).substr(whole_lines(text, member.span()).begin));
      text = file.edited({{member.span(), join(globs, fmt::format(",\n{}", margin))}});
    }
    break;
  }
  Regex(R"( *// Jest runs the test files that .*\n)").replace_first(text, "");
  if (!contains(text, "createRequire("))
    Regex(R"(import \{ createRequire \} from ["']node:module["'];?\r?\n)").replace_first(text, "");
  return text;
}

}  // namespace regreen::vitest
