#include "recipes/enzyme/rules/file_rewrite.h"

#include <algorithm>
#include <utility>

#include "base/regex.h"
#include "recipes/enzyme/instrument_tests.h"
#include "recipes/enzyme/rules/helper_copies.h"
#include "recipes/enzyme/rules/statements.h"
#include "recipes/enzyme/rules/wrapper_types.h"

namespace regreen::enzyme {
namespace {

std::string name_of_shared(const Node& code) {
  const Node name = code.field("name");
  return name ? std::string(name.text()) : "its set-up";
}

class FileRewriter {
 public:
  FileRewriter(const RewriteContext& context, const std::vector<SharedCode>& shared, const CaseStrategies& strategies,
               const Renderings& renderings)
      : context_(context),
        file_(context.original.file),
        shared_(shared),
        strategies_(strategies),
        renderings_(renderings) {
    std::set<int> on_hooks;
    for (const auto& [index, strategy] : strategies) {
      moving_.insert(index);
      if (!strategy.calls_its_set_up) on_hooks.insert(index);
    }
    pushed_ = set_up_to_push_down(file_, shared, moving_, on_hooks);
  }

  FileRewrite rewrite() {
    copy_imported_helpers();
    name_copies();
    for (const auto& code : shared_) {
      if (!moving_users(code).empty() || code.kind == SharedCode::Kind::in_a_case || pushed_.contains(&code))
        rewrite_shared(code);
    }
    for (const int index : moving_) {
      const Node test = file_.cases()[index].node();
      if (const auto text = rewritten(test, {index})) result_.edits.push_back({test.span(), *text});
    }
    for (const auto& [group, reason] : result_.needs.groups_without_query) block(readers_of_groups_[group], reason);
    return std::move(result_);
  }

 private:
  std::set<int> moving_users(const SharedCode& code) const {
    std::set<int> users = code.users;
    std::erase_if(users, [&](int index) { return !moving_.contains(index); });
    return users;
  }

  bool is_divided(const SharedCode& code) const {
    return !moving_users(code).empty() && moving_users(code) != code.users;
  }

  void block(const std::set<int>& cases, const Reason& reason) {
    for (const int index : cases) {
      if (moving_.contains(index)) result_.obstacles.emplace(index, reason);
    }
  }

  // For code that cannot be written once for each kind of case.
  void block_until_all_move(const SharedCode& code) {
    const auto staying = std::ranges::find_if(code.users, [&](int index) { return !moving_.contains(index); });
    const Case& other = file_.cases()[staying != code.users.end() ? *staying : *code.users.begin()];
    block(code.users, waits_for(other.own_title()));
  }

  // A hook that cannot become a call would run before the calls that replace earlier hooks.
  void keep_order_of(const SharedCode& hook) {
    for (const SharedCode* other : pushed_) {
      if (std::ranges::any_of(other->users, [&](int index) { return hook.users.contains(index); }))
        block_until_all_move(*other);
    }
  }

  std::string unused_name(const std::string& stem, const Node& scope) {
    const auto is_taken = [&](const std::string& name) {
      const auto overlaps = [&](const auto& entry) {
        return entry.first == name && (entry.second.holds(scope) || scope.holds(entry.second));
      };
      const auto is_declared = [&](const Binding& other) {
        return overlaps(std::pair(other.name.text(), other.scope));
      };
      return std::ranges::any_of(given_names_, overlaps) || std::ranges::any_of(file_.bindings().all(), is_declared) ||
             name == "renderComponent";
    };
    std::string name = stem;
    for (int number = 2; is_taken(name); ++number) name = stem + std::to_string(number);
    return given_names_.emplace_back(name, scope).first;
  }

  void copy_imported_helpers() {
    for (const auto& binding : file_.bindings().all()) {
      const auto is_needed = [&](const Node& read) {
        const auto holds_read = [&](const Node& part) { return part.holds(read); };
        return std::ranges::any_of(
            moving_, [&](int index) { return std::ranges::any_of(file_.code_of(file_.cases()[index]), holds_read); });
      };
      const TestFile* module = file_.comes_from_enzyme(binding) ? file_.module_of(binding) : nullptr;
      if (module == nullptr || std::ranges::none_of(binding.reads, is_needed)) continue;
      const bool is_controlled = std::ranges::any_of(
          binding.reads, [&](const Node& read) { return renderings_.controlled.contains(site_of(read)); });
      const auto earlier = result_.other_modules.find(module->path());
      const auto copy = copy_of_helper(
          context_, binding, earlier != result_.other_modules.end() ? earlier->second : module->text(), is_controlled);
      if (!copy) continue;
      result_.other_modules[module->path()] = copy->module_text;
      result_.other_modules_need_helpers |= copy->needs_helpers_module;
      new_names_[&binding] = copy->name;
      result_.needs.imports.insert({copy->name, binding.module(), copy->name});
    }
  }

  bool mentions_a_copy(const Node& code) const {
    return std::ranges::any_of(js::names_in(code),
                               [&](const Node& name) { return new_names_.contains(file_.binding_of(name)); });
  }

  // A variable or a helper that serves both kinds of case gets a copy for those that move.
  void name_copies() {
    for (std::size_t count = SIZE_MAX; std::exchange(count, new_names_.size()) != new_names_.size();) {
      for (const auto& code : shared_) {
        if (!is_divided(code) ||
            (code.kind != SharedCode::Kind::definition && code.kind != SharedCode::Kind::statement))
          continue;
        for (const auto& binding : file_.bindings().all()) {
          if (binding.declaration != code.node || binding.is_parameter || new_names_.contains(&binding)) continue;
          if (const std::string stem = stem_of_copy(binding, code); !stem.empty())
            new_names_[&binding] = unused_name(stem, binding.scope);
        }
      }
    }
  }

  // Empty if the binding needs no copy.
  std::string stem_of_copy(const Binding& binding, const SharedCode& code) const {
    const std::string name(binding.name.text());
    for (const auto& read : binding.reads) {
      if (const WrapperAccess* use = context_.uses.first_on(read))
        return use->is_root ? "view" : "rendered" + capitalised(name);
    }
    if (!code.touches_wrappers && !mentions_a_copy(code.node)) return "";
    if (!js::is_function(js::unwrapped(binding.initial()))) return "rendered" + capitalised(name);
    const auto renders = [&](const Node& other) { return file_.comes_from_enzyme(other); };
    return std::ranges::any_of(js::names_in(code.node), renders) ? name_of_copy(name) : name + "InDom";
  }

  std::optional<std::string> rewritten(const Node& code, const std::set<int>& cases) {
    QueryStrategy strategy = QueryStrategy::idiomatic;
    for (const int index : cases) strategy = std::max(strategy, strategies_.at(index).queries);
    const bool simulates_events =
        std::ranges::any_of(cases, [&](int index) { return strategies_.at(index).simulates_events; });
    Rewriter rewriter(context_, {cases, strategy, renderings_, new_names_, simulates_events});
    const Rewrite text = rewriter.print(code);
    if (text) {
      result_.needs.add(rewriter.needs);
      for (const int group : rewriter.needs.groups_read) readers_of_groups_[group].insert(cases.begin(), cases.end());
      if (!rewriter.needs.mocks.empty() || !rewriter.needs.spies.empty())
        result_.mocking.insert(cases.begin(), cases.end());
      return *text;
    }
    Reason reason = text.error();
    if (file_.case_around(code.span()) == nullptr) reason.text.insert(0, fmt::format("in {}, ", name_of_shared(code)));
    // Shared code may have a rewrite for what most of its cases do with it.
    std::set<int> to_blame = cases;
    std::erase_if(to_blame, [&](int index) {
      return cases.size() > 1 &&
             Rewriter(context_, {{index}, strategy, renderings_, new_names_, simulates_events}).print(code).has_value();
    });
    block(to_blame.empty() ? cases : to_blame, reason);
    return std::nullopt;
  }

  std::string margin_of(const Node& node) const { return file_.indentation_at(js::statement_around(node)); }

  void add_after(const Node& node, const std::string& text) {
    const std::size_t end = js::statement_around(node).span().end;
    result_.edits.push_back({{end, end}, text});
  }

  std::string declaration_of(const std::string& name) const {
    return fmt::format("let {}{}{}", name, context_.is_typed ? ": " + std::string(kTypeToInfer) : "",
                       context_.semicolon);
  }

  void rewrite_shared(const SharedCode& code) {
    if (pushed_.contains(&code))
      return code.kind == SharedCode::Kind::statement ? defer_statement(code) : push_hook_down(code);
    if (!code.touches_wrappers && !mentions_a_copy(code.node)) return;
    switch (code.kind) {
      case SharedCode::Kind::in_a_case:
        return repeat_assignment(code);
      case SharedCode::Kind::statement:
        return defer_statement(code);
      case SharedCode::Kind::definition:
        return rewrite_definition(code);
      case SharedCode::Kind::after:
        if (!code.touches_wrappers || rewrite_cleanup(code)) return;
        [[fallthrough]];
      default:
        if (is_divided(code)) return block_until_all_move(code);
        // Testing Library unmounts after each test, so beforeAll must become beforeEach.
        if (auto text = rewritten(code.node, code.users)) {
          Regex("^(before|after)All").replace_first(*text, R"(\1Each)");
          result_.edits.push_back({code.node.span(), *text});
        }
    }
  }

  // Testing Library unmounts after each test, so a test that used an earlier test's wrapper renders again.
  void repeat_assignment(const SharedCode& code) {
    const Case& owner = *file_.case_around(code.node.span());
    const Node statement = js::statement_around(code.node);
    const Binding* variable = file_.binding_of(code.node.field("left"));
    const Nodes assignments = variable != nullptr ? variable->assignments : Nodes();
    for (const int index : code.users) {
      const Case& user = file_.cases()[index];
      const auto is_later = [&](const Node& other) {
        return other.span().begin > code.node.span().begin && other.span().end < user.node().span().begin;
      };
      if (index < owner.index || std::ranges::any_of(assignments, is_later)) continue;
      const auto is_visible = [&](const Node& name) {
        const Binding* binding = file_.binding_of(name);
        return binding == nullptr || statement.holds(binding->name) || binding->scope.holds(user.node());
      };
      const bool can_repeat = moving_.contains(owner.index) && statement.parent() == owner.body() &&
                              std::ranges::all_of(js::names_in(statement), is_visible);
      if (!moving_.contains(index)) {
        block({owner.index}, waits_for(user.own_title()));
      } else if (!can_repeat) {
        block({index}, {Cause::shared_wrapper, "it uses a wrapper that another test made"});
      } else if (auto text = rewritten(statement, {owner.index, index})) {
        if (text->ends_with(';')) text->pop_back();
        result_.calls[index].push_back(*text);
      }
    }
  }

  void rewrite_definition(const SharedCode& code) {
    const Binding* binding = file_.binding_of(code.node.field("name"));
    if (is_divided(code) && !new_names_.contains(binding)) return block_until_all_move(code);
    if (is_divided(code) && !code.touches_wrappers && !js::is_function(js::unwrapped(binding->initial())))
      return add_after(code.node, "\n" + margin_of(code.node) + declaration_of(new_names_.at(binding)));
    const auto text = rewritten(code.node, moving_users(code));
    if (!text) return;
    if (!is_divided(code)) return result_.edits.push_back({code.node.span(), *text});
    const Node comment = js::statement_around(code.node).previous();
    const std::string margin = "\n" + margin_of(code.node);
    add_after(code.node,
              "\n" + margin + (comment.text().starts_with("/**") ? std::string(comment.text()) + margin : "") +
                  (code.node.kind() == "variable_declarator" ? "const " + *text + context_.semicolon : *text));
  }

  std::string block_of(const Strings& statements, const std::string& margin) const {
    const std::string inner = "\n" + margin + context_.indent_unit;
    return fmt::format("{{{}{}\n{}}}", inner, join(statements, inner), margin);
  }

  std::string doc_comment_for(const SharedCode& set_up) const {
    const bool is_wanted = strategies_.begin()->second.documents_set_up;
    return is_wanted ? "/** Sets up the tests that call it. */\n" + margin_of(set_up.node) : "";
  }

  // What a function that replaces set-up is named after.
  std::string subject_of(const SharedCode& code) const {
    const WrapperAccess* use = context_.uses.first_in(code.node);
    const bool renders = use != nullptr && use->member == "mount" && js::is_identifier(use->root_name);
    return renders ? capitalised(use->root_name) : "";
  }

  // Code that ran once as its group was declared must now run for each case, which unmounts what it renders.
  void defer_statement(const SharedCode& code) {
    const Node statement = js::statement_around(code.node);
    const bool declares = code.node.kind() == "variable_declarator";
    if (declares && statement.named_children().size() > 1)
      return block(code.users, {Cause::shared_wrapper, "it uses a wrapper that is made once for many tests"});
    const std::set<int> users = moving_users(code);
    const std::string margin = margin_of(statement);
    auto text = rewritten(declares ? code.node.field("value") : code.node, users);
    const auto target = declares ? rewritten(code.node.field("name"), users) : "";
    if (!text || !target) return;
    if (declares)
      text = fmt::format(fmt::runtime(target->starts_with('{') ? "({} = {}){}" : "{} = {}{}"), *target, *text,
                         context_.semicolon);

    std::string replacement;
    for (const auto& binding : file_.bindings().all()) {
      if (binding.declaration != code.node) continue;
      replacement +=
          declaration_of(new_names_.contains(&binding) ? new_names_.at(&binding) : std::string(binding.name.text())) +
          "\n" + margin;
    }
    if (declares) replacement.insert(replacement.rfind('\n'), "\n");
    const std::string body =
        block_of({std::string(trim(reindent(*text, margin, margin + context_.indent_unit)))}, margin);
    if (pushed_.contains(&code)) {
      const std::string name =
          unused_name(subject_of(code).empty() ? "setUpDom" : "render" + subject_of(code), statement.parent());
      replacement += fmt::format("{}const {} = () => {}{}", doc_comment_for(code), name, body, context_.semicolon);
      for (const int index : users) result_.calls[index].push_back(name + "()");
    } else {
      replacement += fmt::format("beforeEach(() => {}){}", body, context_.semicolon);
    }
    is_divided(code) ? add_after(statement, "\n\n" + margin + replacement)
                     : result_.edits.push_back({statement.span(), replacement});
  }

  // The hook's body becomes a function that the cases call: as it is for those that stay, and rewritten for the others.
  void push_hook_down(const SharedCode& code) {
    const Node function = code.hook_function(), body = function.field("body");
    const bool waits = function.text().starts_with("async");
    const auto can_call = [&](int index) {
      const Case& test = file_.cases()[index];
      // A function declares this case, possibly also in groups that lack the hook.
      if (!code.node.parent().holds(test.node())) return false;
      return test.body() ? !waits || js::parameters_of(test.body().parent()).empty() ||
                               contains(test.call.callee.text(), "each")
                         : test.is_skipped;
    };
    // A test that another module declares has no case in this file.
    const bool has_other_tests = std::ranges::count(context_.original.recording.tests, -1, &CaseResult::index) > 0;
    if (!body || !js::parameters_of(function).empty() || !std::ranges::all_of(code.users, can_call) || has_other_tests)
      return keep_order_of(code);

    const bool is_rewritten = (code.touches_wrappers || mentions_a_copy(code.node)) && !moving_users(code).empty();
    const auto new_body = is_rewritten ? rewritten(body, moving_users(code)) : "";
    if (!new_body) return;
    const std::string margin = margin_of(code.node);
    const bool uses_this = function.kind() != "arrow_function" && !js::all_of_kind(body, "this").empty();
    Strings parts;
    const auto define = [&](const std::string& stem, std::string_view text, const std::function<bool(int)>& is_for) {
      if (std::ranges::none_of(code.users, is_for)) return;
      const std::string name = unused_name(stem, code.node.parent());
      parts.push_back(fmt::format("{}const {} = {}{} {}{}", doc_comment_for(code), name, waits ? "async " : "",
                                  uses_this ? "function ()" : "() =>", text, context_.semicolon));
      for (const int index : code.users) {
        if (is_for(index))
          result_.calls[index].push_back(
              fmt::format("{}{}{}", waits ? "await " : "", name, uses_this ? ".call(this)" : "()"));
      }
    };
    const std::string subject = subject_of(code);
    const auto stays = [&](int index) { return !moving_.contains(index); };
    // A beforeAll still serves the cases that stay.
    if (code.kind == SharedCode::Kind::before_all && is_divided(code))
      parts.emplace_back(code.node.text());
    else
      define(!is_rewritten     ? "setUp"
             : subject.empty() ? "setUpEnzyme"
                               : "mount" + subject,
             body.text(), [&](int index) { return !is_rewritten || stays(index); });
    if (is_rewritten) define(subject.empty() ? "setUpDom" : "render" + subject, *new_body, std::not_fn(stays));
    result_.edits.push_back({code.node.span(), join(parts, "\n\n" + margin)});
  }

  // Handles a hook that only unmounts wrappers. Returns false for any other hook.
  bool rewrite_cleanup(const SharedCode& code) {
    Edits edits;
    for (const auto& call : js::calls_in(code.node)) {
      if (!context_.touches_wrappers(call.callee)) continue;
      const Node cleanup = cleanup_around(file_, call.node);
      if (!cleanup) return false;
      const bool is_statement = cleanup.kind().ends_with("statement");
      if (!is_divided(code)) {
        edits.push_back({cleanup.span(), is_statement ? std::string(kRemoved) : "{}"});
      } else if (file_.binding_of(call.object) != nullptr && !contains(cleanup.text(), "exists")) {
        // After a migrated test, the wrapper is undefined or already unmounted.
        const std::string guarded =
            fmt::format("if ({0} && {0}.exists()) {1}{2}", call.object.text(), call.node.text(), context_.semicolon);
        edits.push_back({cleanup.span(), is_statement ? guarded : "{ " + guarded + " }"});
      }
    }
    append(result_.edits, edits);
    return true;
  }

  const RewriteContext& context_;
  const TestFile& file_;
  const std::vector<SharedCode>& shared_;
  const CaseStrategies& strategies_;
  const Renderings& renderings_;
  std::set<int> moving_;
  std::set<const SharedCode*> pushed_;

  std::map<const Binding*, std::string> new_names_;
  std::vector<std::pair<std::string, Node>> given_names_;  // each with its scope
  std::map<int, std::set<int>> readers_of_groups_;
  FileRewrite result_;
};

}  // namespace

FileRewrite rewrite_file(const RewriteContext& context, const std::vector<SharedCode>& shared,
                         const CaseStrategies& moving, const Renderings& renderings) {
  return FileRewriter(context, shared, moving, renderings).rewrite();
}

}  // namespace regreen::enzyme
