#include <algorithm>

#include <span>
#include "base/regex.h"
#include "recipes/enzyme/instrument_tests.h"
#include "recipes/enzyme/rules/rule.h"

namespace regreen::enzyme {
namespace {

using js::is_one_of;

struct RenderOptions {
  Strings members;
  bool has_context = false;
};

// The members of an object that is written out, here or in a constant.
std::optional<Nodes> members_of(const TestFile& file, const Node& options) {
  const Binding* constant = file.binding_of(options);
  const Node object =
      js::unwrapped(constant != nullptr && constant->assignments.empty() ? constant->initial() : options);
  if (object.kind() != "object") return std::nullopt;
  const Nodes members = object.named_children();
  return std::ranges::any_of(members, &std::string::empty, js::key_of) ? std::nullopt : std::optional(members);
}

// The members of `object` as attributes, or else a spread of `code`.
Rewrite as_attributes(Rewriter& rewriter, const Node& object, const std::string& code) {
  Strings attributes;
  for (const auto& member : object.kind() == "object" ? object.named_children() : Nodes()) {
    const Rewrite attribute = attribute_code(rewriter, member);
    if (!attribute) return "{..." + code + "}";
    attributes.push_back(*attribute);
  }
  return attributes.empty() ? "{..." + code + "}" : join(attributes, " ");
}

tl::expected<RenderOptions, Reason> render_options(Rewriter& rewriter, const Node& options, const Uses& uses) {
  std::map<std::string, std::string> given;
  Node props_of_wrapper;
  if (const auto members = members_of(rewriter.file, options)) {
    for (const auto& member : *members) {
      given[js::key_of(member)] = TRY(rewriter.print(js::value_of(member)));
      if (js::key_of(member) == "wrappingComponentProps") props_of_wrapper = js::value_of(member);
    }
  } else if (options) {
    // The recording knows which options an expression held.
    const std::string object = TRY(rewriter.print(options));
    for (const WrapperAccess* use : uses) {
      const Value& value = use->arguments.at(1);
      if (value.members.size() != uses.front()->arguments.at(1).members.size())
        return cannot(Cause::no_rule, "its mount options differ from call to call");
      for (const auto& [name, member] : value.members) given[name] = fmt::format("{}.{}", object, name);
    }
    if (uses.empty()) return cannot(Cause::never_ran, "its mount options are not an object literal");
  }

  RenderOptions result;
  for (const auto& [name, value] : given) {
    if (name == "attachTo") {
      // Testing Library attaches its own container, which is enough unless the test refers to the given element again.
      const auto is_same_element = [&, &element = value](const Node& other) { return other.text() == element; };
      if (!rewriter.is_idiomatic() ||
          std::ranges::count_if(js::names_in(js::function_around(options)), is_same_element) != 1)
        result.members.push_back(value == "container" ? value : "container: " + value);
    } else if (name == "wrappingComponent" && given.contains("wrappingComponentProps")) {
      result.members.push_back(
          fmt::format("wrapper: ({{ children }}) => <{0} {1}>{{children}}</{0}>", value,
                      TRY(as_attributes(rewriter, props_of_wrapper, given["wrappingComponentProps"]))));
    } else if (name == "wrappingComponent") {
      result.members.push_back("wrapper: " + value);
    } else if (name == "context") {
      result.members.push_back(value == "context" ? value : "context: " + value);
      result.has_context = true;
    } else if (!is_one_of(name, {"wrappingComponentProps", "childContextTypes", "disableLifecycleMethods",
                                 "lifecycleExperimental", "suspenseFallback"})) {
      return cannot(Cause::no_rule, "no rule covers the option {}", name);
    }
  }
  return result;
}

std::string array_of_strings(const RewriteContext& context, const Strings& texts) {
  Strings quoted;
  for (const auto& text : texts) quoted.push_back(context.quoted(text));
  return "[" + join(quoted, ", ") + "]";
}

// `place` is where the element stands in the old code. An element with lines of its own keeps them.
std::string with_stubs_if_planned(Rewriter& rewriter, int site, const std::string& element, const Node& place = {}) {
  const RewriteContext& context = rewriter.context;
  const Renderings& renderings = rewriter.task.renderings;
  const StubPlan* found = renderings.stubbed.contains(site) ? context.uses.stub_plan_at(site) : nullptr;
  const StubPlan plan = found != nullptr ? *found : StubPlan();
  const Strings& stubs = renderings.fully_stubbed.contains(site) ? plan.children : plan.stubs;
  Strings options;
  if (!plan.opened.empty()) options.push_back("opened: " + array_of_strings(context, plan.opened));
  if (renderings.without_refs.contains(site)) options.emplace_back("refs: false");
  Strings without = plan.skips_lifecycle ? Strings{"componentDidMount", "componentDidUpdate"} : Strings();
  // Testing Library unmounts what Enzyme never did, and a class may not expect empty refs then.
  if (renderings.without_refs.contains(site) && context.uses.is_class_that_stays_mounted(site))
    without.emplace_back("componentWillUnmount");
  if (!without.empty()) options.push_back("without: " + array_of_strings(context, without));
  if (stubs.empty() && options.empty() && !renderings.observed.contains(site)) return element;
  Strings arguments = {element, array_of_strings(context, stubs)};
  if (!options.empty()) arguments.push_back("{ " + join(options, ", ") + " }");
  std::string in_line = fmt::format("{}({})", rewriter.helper("withStubs"), join(arguments, ", "));
  if (!place) return in_line;
  const std::size_t width = place.span().begin - whole_lines(rewriter.file.text(), place.span()).begin + in_line.size();
  if (place.line() == place.parent().line() && (contains(element, "\n") || width <= context.line_width)) return in_line;
  const std::string outer = rewriter.indentation_at(place), inner = outer + context.indent_unit;
  arguments.front() = trim(reindent(element, outer, inner));
  return fmt::format("{}(\n{}{}{}\n{})", rewriter.helper("withStubs"), inner, join(arguments, ",\n" + inner),
                     context.has_trailing_commas ? "," : "", outer);
}

std::string render_function(Rewriter& rewriter, bool is_controlled) {
  return is_controlled ? rewriter.helper("renderComponent") : rewriter.context.library("render");
}

Rewrite element_with_ref(Rewriter& rewriter, const Call& call, const std::string& ref) {
  const Node tag = js::opening_of(js::unwrapped(call[0]));
  TRY(rewriter.hoist(tag.field("name"), [&] { return fmt::format("const {} = React.createRef()", ref); }));
  rewriter.needs.imports.insert({"React", "react", "default"});
  std::string text = TRY(rewriter.print(call[0]));
  const bool is_multiline = contains(tag.text(), "\n") && tag.named_children().size() > 1;
  const std::string gap = is_multiline ? "\n" + rewriter.indentation_at(tag.named_children()[1]) : " ";
  return text.insert(tag.field("name").span().end - call[0].span().begin, fmt::format("{}ref={{{}}}", gap, ref));
}

// The call's parentheses with new arguments, laid out as they were.
std::string with_layout_of(const Rewriter& rewriter, const Call& call, const Strings& arguments) {
  const Source& source = rewriter.file.source();
  const Span list = call.node.field("arguments").span();
  std::string text(source.text({list.begin, call[0].span().begin}));
  for (std::size_t i = 0; i < arguments.size(); ++i)
    text.append(i > 0 ? source.text({call[i - 1].span().end, call[i].span().begin}) : "").append(arguments[i]);
  return text.append(source.text({call.arguments.back().span().end, list.end}));
}

// The code for what `keys` lead to from `value`.
Rewrite member_at(Rewriter& rewriter, const Node& value, std::span<const std::string> keys) {
  if (keys.empty()) return rewriter.print(value);
  for (const auto& member : js::unwrapped(value).kind() == "object" ? js::unwrapped(value).named_children() : Nodes()) {
    if (js::key_of(member) == keys.front()) return member_at(rewriter, js::value_of(member), keys.subspan(1));
  }
  return fmt::format("{}.{}", TRY(rewriter.print(value)), join({keys.begin(), keys.end()}, "."));
}

// A helper that only calls `shallow` and dives has nothing left to do, since the stubs say where it dived.
Rewrite rendering_without_helper(Rewriter& rewriter, const Call& call, const Uses& uses) {
  const int site = site_of(call.callee);
  const Strings& path = uses.front()->context_path;
  Strings arguments = {with_stubs_if_planned(rewriter, site, TRY(rewriter.print(call[0])), call[0])};
  if (!path.empty()) {
    const std::string context = TRY(member_at(rewriter, call[std::stoul(path.front())], std::span(path).subspan(1)));
    arguments.push_back(context == "context" ? "{ context }" : "{ context: " + context + " }");
    rewriter.needs.renderings.controlled.insert(site);
  }
  const bool is_controlled = !path.empty() || rewriter.task.renderings.controlled.contains(site);
  return render_function(rewriter, is_controlled) + with_layout_of(rewriter, call, arguments);
}

Rewrite rendering_by_helper(Rewriter& rewriter, const Call& call, const Binding& helper) {
  const int site = site_of(call.callee);
  const auto copy = rewriter.task.new_names.find(&helper);
  if (copy == rewriter.task.new_names.end()) {
    const Uses uses = rewriter.uses_at(call.callee);
    const auto only_renders = [&](const WrapperAccess* use) {
      return use->renders_argument && use->context_path == uses.front()->context_path;
    };
    if (!uses.empty() && std::ranges::all_of(uses, only_renders)) return rendering_without_helper(rewriter, call, uses);
    return cannot(Cause::foreign_code, "no rule could rewrite its helper {}", call.name);
  }
  Strings arguments;
  for (const auto& argument : call.arguments) arguments.push_back(TRY(rewriter.print(argument)));
  if (rewriter.task.renderings.stubbed.contains(site) && !js::is_jsx(js::unwrapped(call[0])))
    return cannot(Cause::foreign_code, "its helper {} makes the element, whose children need stubs", call.name);
  if (arguments.empty()) return copy->second + "()";
  arguments.front() = with_stubs_if_planned(rewriter, site, arguments.front(), call[0]);
  return copy->second + with_layout_of(rewriter, call, arguments);
}

bool has_effects(const Node& expression) {
  return !js::calls_in(expression).empty() || !js::all_of_kind(expression, "await_expression").empty();
}

}  // namespace

bool renders(const Rewriter& rewriter, const Call& call) {
  const Uses uses = rewriter.uses_at(call.callee);
  if (!uses.empty()) return uses.front()->member == "mount" && !js::call_at(call.callee);
  const Binding* binding = rewriter.file.binding_of(call.callee);
  const std::string name = binding != nullptr ? binding->imported_name() : std::string(call.name);
  return is_one_of(name, {"mount", "shallow", "render"}) && rewriter.file.comes_from_enzyme(call.callee);
}

Rewrite rendering(Rewriter& rewriter, const Call& call) {
  const Uses uses = rewriter.uses_at(call.callee);
  TRY(check_rendered({.uses = uses}));
  if (const Binding* helper = rewriter.file.binding_of(call.callee);
      helper != nullptr && !is_enzyme_package(helper->module()))
    return rendering_by_helper(rewriter, call, *helper);
  if (!call[0]) return cannot(Cause::no_rule, "it renders nothing");

  const int site = site_of(call.callee);
  const Renderings& renderings = rewriter.task.renderings;
  const RenderOptions options = TRY(render_options(rewriter, call[1], uses));
  if (options.has_context) rewriter.needs.renderings.controlled.insert(site);
  const bool is_controlled = options.has_context || renderings.controlled.contains(site);
  const bool has_ref = renderings.refs.contains(site) && !is_controlled;
  const std::string element =
      TRY(has_ref ? element_with_ref(rewriter, call, renderings.refs.at(site)) : rewriter.print(call[0]));
  Strings arguments = {with_stubs_if_planned(rewriter, site, element, call[0])};
  if (!options.members.empty()) arguments.push_back("{ " + join(options.members, ", ") + " }");
  return render_function(rewriter, is_controlled) + with_layout_of(rewriter, call, arguments);
}

Rewrite rendering_of_prop(Rewriter& rewriter, const Access& access, const std::string& arguments) {
  TRY(check_rendered(access));
  const int site = access.uses.front()->site + 1;
  TRY(check_rendered({.uses = rewriter.context.uses.at(site, rewriter.task.cases, rewriter.task.renderings.stubbed)}));
  Access prop = access;
  prop.name = "prop";
  const std::string element = fmt::format("{}({})", TRY(read_props(rewriter, prop)), arguments);
  return fmt::format("{}({})", render_function(rewriter, rewriter.task.renderings.controlled.contains(site)),
                     with_stubs_if_planned(rewriter, site, "<>{" + element + "}</>"));
}

Rewrite function_that_renders_prop(Rewriter& rewriter, const Access& access) {
  return fmt::format("(...args{}) => {}", rewriter.context.is_typed ? ": any[]" : "",
                     TRY(rendering_of_prop(rewriter, access, "...args")));
}

Rewrite view_of(Rewriter& rewriter, const Node& root) {
  const auto access = rewriter.access_at(root);
  if (!access)
    return has_effects(root) ? rewriter.hoist_value(js::unwrapped(root), "view") : rewriter.print(js::unwrapped(root));
  if (!access->is_on_root()) return cannot(Cause::no_rule, "no rule covers {}() on a selection", access->name);
  std::string view = TRY(view_of(rewriter, access->object));
  if (is_action(access->name)) TRY(rewriter.hoist(access->node, [&] { return action(rewriter, *access); }));
  return view;
}

Rewrite controlled_view_of(Rewriter& rewriter, const Access& access) {
  for (const WrapperAccess* use : access.uses) {
    if (use->root_site == 0) return cannot(Cause::foreign_code, "its wrapper comes from code in another file");
    rewriter.needs.renderings.controlled.insert(use->root_site);
  }
  return view_of(rewriter, access.object);
}

std::pair<Node, bool> start_of_chain(const Rewriter& rewriter, const Access& access) {
  const auto inner = access.is_on_root() ? std::nullopt : rewriter.access_at(access.object);
  return inner ? start_of_chain(rewriter, *inner) : std::pair(access.object, access.is_on_root());
}

Rewrite keep_effects(Rewriter& rewriter, const Access& access) {
  if (access.is_on_root()) return view_of(rewriter, access.object);
  const auto inner = rewriter.access_at(access.object);
  if (!inner) return has_effects(access.object) ? rewriter.hoist_value(js::unwrapped(access.object), "selected") : "";
  TRY(keep_effects(rewriter, *inner));
  return is_action(inner->name) ? rewriter.hoist(inner->node, [&] { return action(rewriter, *inner); }) : "";
}

Rewrite drop_update(Rewriter& rewriter, const Access& access) {
  TRY(keep_effects(rewriter, access));
  return js::with_wrappers(access.node).parent().kind() == "await_expression" ? "Promise.resolve()"
                                                                              : std::string(kRemoved);
}

Rewrite unmount(Rewriter& rewriter, const Access& access) {
  const TestFile& file = rewriter.file;
  const Case* test = file.case_around(access.node.span());
  if (test != nullptr && rewriter.is_idiomatic() && access.node.parent() == test->body().named_children().back()) {
    // Testing Library unmounts after the file's afterEach hooks, which may change the document or the timers.
    const auto cleans_up = [&](const Node& part) {
      return part.text().starts_with("afterEach") && Regex("document|Timers").search(part.text());
    };
    if (!expectations_in(test->body()).empty() && std::ranges::none_of(file.code_of(*test), cleans_up))
      return std::string(kRemoved);
  }
  return TRY(view_of(rewriter, access.object)) + ".unmount()";
}

}  // namespace regreen::enzyme
