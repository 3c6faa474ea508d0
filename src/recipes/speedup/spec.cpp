#include "recipes/speedup/spec.h"

#include <algorithm>

#include "base/regex.h"
#include "judge/changed_file.h"
#include "propose/saved_text.h"

namespace regreen::speedup {
namespace {

std::optional<Role> role_of(const Node& call) {
  static const Regex group(
      R"([fx]?(describe|context|feature)|example_group|shared_(examples|examples_for|context)|it_(should_)?behaves?_like|include_(examples|context))");
  static const Regex example(R"([fx]?(it|its|specify|example|scenario)|focus|pending|skip)");
  static const Regex let(R"((let|subject|given)!?|let_it_be\w*)");
  if (call.kind() != "call" || !call.field("block")) return std::nullopt;
  const std::string_view method = call.field("method").text();
  const Node receiver = call.field("receiver");
  if (group.matches(method) && (!receiver || receiver.text().ends_with("RSpec"))) return Role::group;
  if (receiver) return std::nullopt;
  if (example.matches(method)) return Role::example;
  if (let.matches(method)) return Role::let;
  if (method == "before" || method == "background" || method == "before_all") return Role::hook;
  return method == "around" ? std::optional(Role::around) : std::nullopt;
}

std::string word_in(const Node& symbol_or_string) {
  std::string word;
  return Regex(R"(:?["']?([^"'#]+)["']?)").matches(symbol_or_string.text(), &word) ? word : "";
}

Part part_for(const Node& call, Role role) {
  Part part{.role = role, .call = call};
  const auto arguments = arguments_of(call);
  const std::string first = arguments.empty() ? "" : word_in(arguments.front());
  if (role == Role::let) part.name = arguments.empty() ? "subject" : first;
  part.is_shared = part.method().starts_with("let_it_be") || part.method() == "before_all" ||
                   (role == Role::hook && (first == "all" || first == "context"));
  if (role == Role::group) return part;
  part.body = canonical(part.block().field("parameters"));
  for (const auto& statement : part.statements()) part.body += canonical(statement) + "\n";
  return part;
}

Strings work_of(const Part& part, const std::vector<Part>& all) {
  Strings work;
  for (const auto& statement : part.statements()) {
    const Node named = statement.field("method").text() == "reload" ? statement.field("receiver") : statement;
    if (named.kind() != "identifier" || std::ranges::count(all, named.text(), &Part::name) == 0)
      work.push_back(canonical(statement));
  }
  return work;
}

bool is_require(const Node& node) {
  const std::string_view method = node.field("method").text();
  return (method == "require" || method == "require_relative") && arguments_of(node).size() == 1;
}

}  // namespace

std::string Part::head() const {
  return canonical(call.field("receiver")) + canonical(call.field("method")) + canonical(call.field("arguments"));
}

std::string Part::label() const {
  if (role != Role::let) return fmt::format("the {} hook", method());
  return arguments_of(call).empty() ? std::string(method()) : fmt::format("{}(:{})", method(), name);
}

Spec::Spec(std::string path, std::string text) : source_(std::move(path), std::move(text)) {
  source_.root().walk([&](const Node& node) {
    const auto role = role_of(node);
    if (role) parts_.emplace_back(part_for(node, *role)).source = &source_;
    return !role || role == Role::group;
  });
  std::vector<const Part*> open;
  for (auto& part : parts_) {
    while (!open.empty() && !open.back()->call.holds(part.call)) open.pop_back();
    part.group = open.empty() ? nullptr : open.back();
    if (part.role == Role::group) open.push_back(&part);
    if (part.role == Role::let || (part.role == Role::hook && !factory_default_in(part)))
      part.work = work_of(part, parts_);
  }
}

const Part* Spec::part_at(int line, Role role, std::string_view name) const {
  const auto found = std::ranges::find_if(parts_, [&](const Part& part) {
    const bool is_named = part.name == name || (role == Role::let && part.name.empty());
    return part.role == role && is_named && part.call.line() <= line && line <= part.block().line();
  });
  return found != parts_.end() ? &*found : nullptr;
}

std::vector<Node> Spec::requires_before_groups() const {
  std::vector<Node> found = source_.root().named_children();
  std::erase_if(found, [&](const Node& node) {
    return !is_require(node) || (!parts_.empty() && node.span().begin > parts_.front().call.span().begin);
  });
  return found;
}

Strings Spec::preloads(const fs::path& root) const {
  Strings features;
  for (const auto& statement : source_.root().named_children()) {
    const Node argument = is_require(statement) ? arguments_of(statement).front() : Node();
    const std::string feature = argument.kind() == "string" ? word_in(argument) : "";
    if (feature.empty() || is_test_prof_require(statement)) break;
    const fs::path beside = ((root / source_.path()).parent_path() / feature).lexically_normal();
    features.push_back(statement.field("method").text() == "require" ? feature : beside.string());
  }
  return features;
}

SpecFiles::SpecFiles(Project project, const std::string& path, const std::string& text)
    : files_(std::move(project)), target_(&specs_.try_emplace(path, path, text).first->second) {}

const Spec& SpecFiles::operator[](const std::string& path) const {
  if (const auto known = specs_.find(path); known != specs_.end()) return known->second;
  const Content bytes = files_.read(path, {});
  return specs_.try_emplace(path, path, decoded(bytes.value_or(""))).first->second;
}

std::vector<Node> arguments_of(const Node& call) { return call.field("arguments").named_children(); }

bool is_factory_call(const Node& node) {
  static const Regex strategy(R"((create|build|build_stubbed|attributes_for)(_list|_pair)?|Fabricate)");
  const Node receiver = node.field("receiver");
  return node.kind() == "call" && strategy.matches(node.field("method").text()) &&
         (!receiver || receiver.text().ends_with("FactoryBot"));
}

bool is_one_factory_call(const Part& let) {
  const auto statements = let.statements();
  return statements.size() == 1 && is_factory_call(statements.front()) && !statements.front().field("block") &&
         !arguments_of(statements.front()).empty();
}

bool creates_plainly(const Part& let, const std::string& factory) {
  if (!is_one_factory_call(let)) return false;
  const Node call = let.statements().front();
  return call.field("method").text() == "create" && arguments_of(call).size() == 1 &&
         word_in(arguments_of(call).front()) == factory;
}

std::optional<std::pair<std::string, std::string>> factory_default_in(const Part& hook) {
  static const Regex call(R"((?:FactoryBot\.)?set_factory_default\(:(\w+), *(\w+)\))");
  const std::vector<Node> statements = hook.statements();
  std::string factory, let;
  if (hook.is_shared || statements.size() != 1 || !call.matches(statements.front().text(), &factory, &let))
    return std::nullopt;
  return std::pair(factory, let);
}

bool only_makes_records(const Part& hook) {
  return std::ranges::all_of(hook.statements(), [&](const Node& statement) {
    return is_factory_call(statement.kind() == "assignment" ? statement.field("right") : statement) ||
           !has(hook.work, canonical(statement));
  });
}

bool is_test_prof_require(const Node& node) {
  return is_require(node) && Regex("test[-_]prof(/recipes/rspec/(let_it_be|before_all|factory_default))?")
                                 .matches(word_in(arguments_of(node).front()));
}

}  // namespace regreen::speedup
