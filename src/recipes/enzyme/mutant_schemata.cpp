#include "recipes/enzyme/mutant_schemata.h"

#include <span>

#include "base/regex.h"
#include "recipes/enzyme/instrument_tests.h"

namespace regreen::enzyme {
namespace {

using js::is_one_of;

bool is_handler(const Call& call) {
  static const Regex name("(on|handle|set)[A-Z].*|dispatch|toggle.*|callback|cb");
  const bool is_builtin =
      is_one_of(call.name, {"setTimeout", "setInterval", "setDate", "setMonth", "setFullYear", "setHours"});
  return (name.matches(call.name) && !is_builtin) || call.object.text().ends_with("props");
}

bool is_condition(const Node& node, const Node& parent) {
  if (contains(node.text(), "process.env")) return false;
  if (parent.kind() == "ternary_expression") return parent.field("condition") == node;
  if (parent.kind() == "parenthesized_expression") return parent.parent().kind() == "if_statement";
  if (parent.kind() != "binary_expression" || parent.field("operator").text() != "&&" || parent.field("left") != node)
    return false;
  // Part of a larger condition gets no switch, since only the whole condition is mutated.
  const Node above = js::with_wrappers(parent).parent();
  return !is_one_of(above.kind(),
                    {"if_statement", "while_statement", "for_statement", "binary_expression", "ternary_expression"});
}

// The strings, texts and element names in the branches of a condition.
std::string literals_chosen_by(const Node& condition) {
  const Node parent = condition.parent();
  std::string literals;
  (parent.kind() == "parenthesized_expression" ? parent.parent() : parent).walk([&](const Node& node) {
    if (is_one_of(node.kind(), {"string_fragment", "jsx_text"})) literals += fmt::format("{} ", node.text());
    if (js::is_jsx(node)) literals += fmt::format("{} ", js::opening_of(node).field("name").text());
    return node != condition;
  });
  return literals;
}

class Instrumenter {
 public:
  Instrumenter(const Source& source, int first_site) : source_(source), first_site_(first_site) {}

  std::string copy() { return under_pragmas_of(source_, print_children(source_.root())); }

  std::vector<Switch> switches;

 private:
  std::string print_children(const Node& node) {
    return node.rewritten([&](const Node& inner) { return replace(inner); });
  }

  std::optional<std::string> replace(const Node& node) {
    if (node.kind() == "jsx_attribute" && node.text().starts_with("data-testid")) return std::string(node.text());
    if (node.is_comment() || is_one_of(node.kind(), {"spread_element", "sequence_expression", "arguments"})) return {};
    const Node parent = node.parent();
    if (is_one_of(parent.kind(), {"while_statement", "do_statement", "for_statement"}) && parent.field("body") == node)
      return "{ process.regreen.iterate(); " + print_children(node) + "\n}";
    std::optional<std::string> text;
    const auto wrap = [&](Switch::Kind kind, std::string_view hook, std::string_view context = "") {
      const int site = add(kind, node, context);
      text = fmt::format("process.regreen.{}({}, {})", hook, site, text ? *text : print_children(node));
    };

    const Call call = node.kind() == "call_expression" ? js::call_at(node) : Call();
    if (js::is_jsx(node) || call.is("React", "createElement")) wrap(Switch::Kind::element, "element");
    if (call && is_handler(call) &&
        (parent.kind() == "expression_statement" ||
         (parent.kind() == "arrow_function" && parent.field("body") == node))) {
      const int site = add(Switch::Kind::call, node, "");
      text = fmt::format("process.regreen.condition({}, true) && {}", site, print_children(node));
    }
    if (parent.kind() == "member_expression" && js::call_on(node).name == "map" && !contains(parent.text(), "?.") &&
        !node.text().ends_with("Children") && node.kind() != "super") {
      wrap(Switch::Kind::list, "list");
    }
    if (parent.kind() == "arguments" && is_handler(js::call_taking(node)))
      wrap(Switch::Kind::argument, "argument", parent.parent().text());
    if (is_condition(node, parent)) wrap(Switch::Kind::condition, "condition", literals_chosen_by(node));
    if (text && is_one_of(parent.kind(), {"jsx_element", "jsx_attribute"})) return "{" + *text + "}";
    return text;
  }

  int add(Switch::Kind kind, const Node& node, std::string_view context) {
    const Node shown = js::is_jsx(node) ? js::opening_of(node) : node;
    switches.push_back(
        {kind, source_.path(), node.line(), std::string(shown.text()), shown.span(), std::string(context)});
    return first_site_ + static_cast<int>(switches.size()) - 1;
  }

  const Source& source_;
  int first_site_;
};

std::pair<std::string, std::vector<Switch>> instrument(const std::string& path, const std::string& text,
                                                       int first_site) {
  const Source source(path, decoded(text));
  // Code that the grammar cannot parse might be damaged by instrumenting.
  if (!source.root() || !source.root().errors().empty()) return {};
  Instrumenter instrumenter(source, first_site);
  std::string copy = instrumenter.copy();
  return {std::move(copy), instrumenter.switches};
}

std::string on_one_line(std::string code) {
  constexpr std::size_t kMaxLength = 160;
  Regex(R"(\s+)").replace_all(code, " ");
  return code.size() > kMaxLength ? code.substr(0, kMaxLength) + " ..." : code;
}

}  // namespace

bool MutantSchemata::add(const std::string& path, const std::string& text) {
  if (knows(path)) return false;
  File& file = files_[path] = {static_cast<int>(switches_.size()), text};
  const auto [copy, switches] = instrument(path, text, file.first_site);
  file.sites = switches.size();
  if (!switches.empty()) file.copy = copy;
  append(switches_, switches);
  return file.copy.has_value();
}

Strings MutantSchemata::paths() const {
  Strings paths;
  for (const auto& [path, file] : files_) paths.push_back(path);
  return paths;
}

void MutantSchemata::update(const std::string& path, const std::string& text) {
  File& file = files_.at(path);
  if (file.text == text) return;
  const auto [copy, switches] = instrument(path, text, file.first_site);
  const std::span known = std::span(switches_).subspan(file.first_site, file.sites);
  // Running tasks refer to switches by number, and adding a test id changes no number.
  if (switches.empty() || !std::ranges::equal(switches, known, {}, &Switch::kind, &Switch::kind)) return forget(path);
  std::ranges::copy(switches, known.begin());
  file.text = text;
  file.copy = copy;
}

void MutantSchemata::set_enabled(const Strings& paths, bool is_enabled) {
  for (const auto& path : paths) {
    if (knows(path)) files_.at(path).is_enabled = is_enabled;
  }
}

bool MutantSchemata::is_enabled(const std::string& path) const {
  const auto file = files_.find(path);
  return file != files_.end() && file->second.copy && file->second.is_enabled;
}

bool MutantSchemata::is_live(int site) const {
  const std::string& path = at(site).path;
  return is_enabled(path) && site >= files_.at(path).first_site;
}

FileOverlay MutantSchemata::copies(const ChangeSet& change) const {
  FileOverlay overlay;
  for (const auto& [path, edited] : change) overlay[path] = edited.after;
  for (const auto& [path, file] : files_) {
    if (!is_enabled(path)) continue;
    overlay[path] = overlay.contains(path)
                        ? Instrumenter(Source(path, decoded(overlay[path].value_or(""))), file.first_site).copy()
                        : file.copy;
  }
  return overlay;
}

std::string MutantSchemata::diff_of(const SwitchMutant& mutant, const MutatedValue& value) const {
  const Switch& place = at(mutant.site);
  const std::string code = on_one_line(place.code);
  const std::string values =
      value.original.empty() ? "altered" : fmt::format("{} in place of {}", value.mutated, value.original);
  const auto with_comment = [&](const std::string& comment) { return fmt::format("{} /* {} */", code, comment); };
  const std::map<std::string, std::string> replacements = {
      {"always", fmt::format("true /* {} */", values)},
      {"never", place.kind == Switch::Kind::call ? "/* not called */" : fmt::format("false /* {} */", values)},
      {"shorter", fmt::format("{}.slice(1) /* {} */", code, values)},
      {"reversed", fmt::format("{}.toReversed() /* {} */", code, values)},
      {"argument", fmt::format("/* {}, in {} */", values, on_one_line(place.context))},
      {"removed", "null"},
      {"doubled", with_comment("rendered twice, side by side")},
      {"tag", with_comment("tag: " + values)},
      {"text", with_comment("text: " + values)},
      {"other_text", with_comment("text: " + values)},
      {"stray_text", with_comment("with a text as a further child")},
      {"prop", with_comment(mutant.detail + ": " + values)},
      {"prop_lost", with_comment(mutant.detail + ": " + values)},
      {"class_lost", with_comment(fmt::format("without the class {}: {}", mutant.detail, values))},
      {"class_added", with_comment(fmt::format("with the class {} too: {}", mutant.detail, values))},
  };
  return fmt::format("@@ {}:{}\n-{}\n+{}", place.path, place.line, code, replacements.at(mutant.kind));
}

}  // namespace regreen::enzyme
