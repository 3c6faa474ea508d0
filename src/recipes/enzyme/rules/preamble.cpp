#include "recipes/enzyme/rules/preamble.h"

#include <algorithm>

#include "base/regex.h"
#include "recipes/enzyme/rules/helpers_module.h"

namespace regreen::enzyme {
namespace {

bool is_import(const Node& statement) {
  return statement.kind() == "import_statement" ||
         (statement.kind().ends_with("declaration") && Regex(R"(^[^=]*= *require\()").search(statement.text()));
}

class Preamble {
 public:
  Preamble(const RewriteContext& context, const std::string& text, std::string helpers_path, Imports imports)
      : context_(context),
        file_(context.original.file.path(), text),
        helpers_path_(std::move(helpers_path)),
        imports_(imports) {
    const bool has_imports = !js::all_of_kind(file_.root(), "import_statement").empty();
    for (const auto& statement : file_.root().named_children()) {
      if (has_imports ? statement.kind() != "import_statement" : !is_import(statement)) continue;
      last_import_ = statement;
      if (!enzyme_import_ && Regex(R"(['"]enzyme[/'"])").search(statement.text())) enzyme_import_ = statement;
    }
    if (!enzyme_import_) enzyme_import_ = last_import_;
  }

  std::string with(const Needs& needs) {
    import_testing_library(needs_only_set_props(needs));
    for (const auto& [name, module, exported] : needs.imports) {
      if (is_declared(name)) continue;
      const Node place = module.starts_with('.') ? last_import_ : enzyme_import_;
      if (exported == "default" && !(context_.is_typed && module == "react"))
        add_import(place, name, module);
      else if (exported == "default" || exported == "*")
        add_import(place, "* as " + name, module);
      else
        add_names(place, {exported == name ? name : fmt::format("{} as {}", exported, name)}, module);
    }
    add_helpers(needs);
    if (!needs.before_each.empty()) {
      const std::string margin = "\n" + context_.indent_unit;
      add_after(last_import_, fmt::format("\nbeforeEach(() => {{{0}{1}{2}\n}}){2}", margin,
                                          join(needs.before_each, context_.semicolon + margin), context_.semicolon));
    }
    return apply_edits(file_.text(), edits_);
  }

 private:
  bool is_declared(const std::string& name) const { return file_.bindings().visible(name, file_.root()) != nullptr; }

  void import_testing_library(bool adds_a_rendering) {
    std::set<std::string, std::less<>> undeclared;
    if (adds_a_rendering && !is_declared(context_.library("render"))) undeclared.insert(context_.library("render"));
    for (const auto& name : js::names_in(file_.root())) {
      if (file_.bindings().of(name) == nullptr) undeclared.emplace(name.text());
    }
    const Packages& packages = context_.original.packages;
    // `screen` came with DOM Testing Library 6.11.
    const bool lacks_screen =
        packages.testing_library < PackageVersion{9, 4} && undeclared.erase(context_.library("screen")) > 0;
    if (lacks_screen) undeclared.insert(context_.library("within"));
    Strings names;
    for (const std::string name : {"act", "createEvent", "fireEvent", "render", "RenderResult", "screen", "within"}) {
      const std::string local = context_.library(name);
      if (undeclared.contains(local)) names.push_back(local == name ? name : fmt::format("{} as {}", name, local));
    }
    if (!names.empty()) add_names(enzyme_import_, names, std::string(kTestingLibrary));

    static const Regex matcher(
        R"(\.to(Be(InTheDocument|Disabled|Enabled|Checked|Empty\w*)|Have(Class|Attribute|TextContent|Value|Focus)|ContainHTML)\()");
    if (!context_.original.recording.has_jest_dom && matcher.search(file_.text()) &&
        !contains(file_.text(), "@testing-library/jest-dom")) {
      add_import(enzyme_import_, "",
                 packages.jest_dom.major < 5 ? "@testing-library/jest-dom/extend-expect" : "@testing-library/jest-dom");
    }
    if (lacks_screen)
      add_after(last_import_, fmt::format("\nconst {} = {}(document.body){}", context_.library("screen"),
                                          context_.library("within"), context_.semicolon));
  }

  void add_names(const Node& place, const Strings& names, const std::string& module) {
    for (const auto& list : imports_ == Imports::merged ? js::all_of_kind(file_.root(), "named_imports") : Nodes()) {
      if (js::string_value(js::statement_around(list).field("source")) != module || list.named_children().empty())
        continue;
      const std::size_t end = list.named_children().back().span().end;
      return edits_.push_back({{end, end}, ", " + join(names, ", ")});
    }
    add_import(place, "{ " + join(names, ", ") + " }", module);
  }

  void add_import(const Node& place, const std::string& what, const std::string& module) {
    const std::string from = context_.quoted(module);
    const bool uses_require = last_import_ && last_import_.kind() != "import_statement";
    std::string text = what.empty() ? "import " + from : fmt::format("import {} from {}", what, from);
    if (uses_require) {
      const bool is_default = js::is_identifier(what) && module != "react";
      text =
          fmt::format("{}require({}){}",
                      what.empty() ? "" : "const " + replace_all(replace_all(what, "* as ", ""), " as ", ": ") + " = ",
                      from, is_default ? ".default" : "");
    }
    add_after(place, text + context_.semicolon);
  }

  // That alone is too little to give a project a new module.
  bool needs_only_set_props(const Needs& needs) const {
    static const Regex other_control(R"(\.(instance|props|output|setContext)\(|\bcontext\b)");
    return needs.helpers == std::set<std::string>{"renderComponent"} && needs.spies.empty() && needs.mocks.empty() &&
           !context_.is_typed && imports_ == Imports::merged && is_declared("React") &&
           !context_.original.file.reader()(helpers_path_) && !other_control.search(file_.text());
  }

  void define_set_props() {
    const std::string render = context_.library("render");
    add_after(last_import_, fmt::format(R"(
/** As `render`, with a `setProps` that keeps the other props. */
function {0}(element, options) {{
{2}const view = {1}(element, options){3}
{2}let current = element{3}
{2}const setProps = (props) => {{
{2}{2}current = React.cloneElement(current, props){3}
{2}{2}view.rerender(current){3}
{2}}}{3}
{2}return {{ ...view, setProps }}{3}
}})",
                                        context_.local_name_of_helper("renderComponent"), render, context_.indent_unit,
                                        context_.semicolon));
  }

  void add_helpers(const Needs& needs) {
    std::set<std::string> helpers = needs.helpers;
    if (!needs.spies.empty()) helpers.insert("spyOnComponent");
    if (helpers.empty()) return;
    if (needs_only_set_props(needs)) return define_set_props();
    const std::string module = specifier_for(fs::path(helpers_path_).replace_extension(), file_.path());
    Strings names;
    for (const auto& name : helpers) {
      const std::string local = context_.local_name_of_helper(name);
      if (!is_declared(local)) names.push_back(local == name ? name : fmt::format("{} as {}", name, local));
    }
    if (!names.empty()) add_names(last_import_, names, module);

    std::map<std::string, Strings> by_module;
    for (const auto& mock : needs.mocks) by_module[mock.module].push_back(context_.quoted(mock.exported));
    const std::string_view actual =
        context_.original.packages.jest == PackageVersion() || context_.original.packages.jest.major >= 23
            ? "jest.requireActual"
            : "require.requireActual";
    std::string calls;
    for (const auto& [mocked, exported] : by_module) {
      calls += fmt::format("\njest.mock({0}, () => {1}({2}).withSpies({1}({0}), [{3}])){4}", context_.quoted(mocked),
                           actual, context_.quoted(module), join(exported, ", "), context_.semicolon);
    }
    for (const auto& name : needs.spies) {
      const std::string call = fmt::format("{}({})", context_.local_name_of_helper("spyOnComponent"), name);
      if (!contains(file_.text(), call)) calls += "\n" + call + context_.semicolon;
    }
    if (!calls.empty()) add_after(last_import_, calls);
  }

  void add_after(const Node& statement, const std::string& text) {
    const std::size_t end = statement ? whole_lines(file_.text(), statement.span()).end
                                      : whole_lines(file_.text(), file_.root().named_children().front().span()).begin;
    edits_.push_back({{end, end}, text + "\n"});
  }

  const RewriteContext& context_;
  const TestFile file_;
  std::string helpers_path_;
  Imports imports_;
  Node last_import_;
  Node enzyme_import_;  // or the last import, if the file does not import Enzyme
  Edits edits_;
};

}  // namespace

std::string with_preamble(const RewriteContext& context, const std::string& text, const Needs& needs,
                          const std::string& helpers_path, Imports imports) {
  return Preamble(context, text, helpers_path, imports).with(needs);
}

}  // namespace regreen::enzyme
