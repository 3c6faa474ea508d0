#include "recipes/enzyme/warm_jest.h"

#include "base/assets.h"
#include "base/shell.h"
#include "recipes/enzyme/probe_json.h"

namespace regreen::enzyme {

namespace {

constexpr const char* kReplyPrefix = "regreen: reply ";

// The limit is long because a test file's first run compiles everything that the file imports.
constexpr Seconds kDefaultTimeLimit{300};
constexpr Seconds kExtraTimePerRound{1};

}  // namespace

WarmJest::WarmJest(Workspace& workspace, std::string command, std::optional<Seconds> timeout)
    : workspace_(workspace), command_(std::move(command)), timeout_(timeout), server_(workspace, kReplyPrefix) {}

Result<> WarmJest::start_if_needed() {
  if (server_.is_running()) return {};
  TRY(workspace_.reset(settings_));
  sent_.clear();
  TRY(install_assets("probe/", workspace_.shared_folder()));
  TRY(install_assets("enzyme/probe/", workspace_.shared_folder()));
  TRY(probes_.emplace(workspace_).install());
  Command command = probes_->command_for({command_with(command_, "")});
  command.environment["REGREEN_JEST_SERVICE"] = workspace_.shared_folder() / "enzyme/probe/service.cjs";
  command.environment["REGREEN_REQUEST"] = request_file();
  command.environment["REGREEN_REPLY"] = reply_file();
  command.environment.emplace("DEBUG_PRINT_LIMIT", "0");
  TRY(server_.start(command));

  const auto reply = server_.await_reply(timeout_.value_or(kDefaultTimeLimit));
  if (!reply && reply.error().kind == ErrorKind::environment) {
    return fail(ErrorKind::environment,
                "`{}` did not start Jest with any tests, and Jest is the only runner that this migration supports.\n{}",
                command_, excerpt(reply.error().message, 1500));
  }
  TRY(reply);
  const Json found = parse_json(TRY(read_file(reply_file())));
  found.at("projects").get_to(projects_);
  found.at("setup_files").get_to(setup_files_);
  return {};
}

Result<> WarmJest::use_settings(FileOverlay settings) {
  if (settings == settings_) return {};
  settings_ = std::move(settings);
  return server_.stop();
}

bool WarmJest::is_setup_file(const std::string& path) const {
  return new_setup_files_.contains(path) || has(setup_files_, (workspace_.root() / path).string());
}

Result<std::string> WarmJest::exchange(const std::string& request, Seconds limit) {
  if (const auto written = write_file(request_file(), request); !written) {
    TRY(server_.stop());  // Jest never received the files that `sent_` now lists
    return tl::unexpected(written.error());
  }
  TRY(server_.request(limit));
  return read_file(reply_file());
}

Result<Json> WarmJest::request_for(const std::string& path, const FileOverlay& virtual_files) {
  TRY(start_if_needed());
  const fs::path root = workspace_.root();
  if (!projects_.contains(root / path)) {
    return fail(ErrorKind::environment, "`{}` does not take {} for a file of tests", command_,
                workspace_.project().shown(path));
  }

  Json request = {{"file", root / path}, {"files", Json::object()}};
  for (const auto& [file, text] : sent_) {
    if (!virtual_files.contains(file)) request["files"][root / file] = nullptr;
  }
  for (const auto& [file, text] : virtual_files) {
    if (!sent_.contains(file) || sent_[file] != text) request["files"][root / file] = text.value_or("");
  }
  sent_ = virtual_files;
  return request;
}

Result<RunResult> WarmJest::run_file(const std::string& path, const FileOverlay& virtual_files,
                                     const std::vector<RunRequest>& rounds) {
  Json request = TRY(request_for(path, virtual_files));
  const fs::path root = workspace_.root();
  request["rounds"] = request["new_setup_files"] = Json::array();
  for (const auto& file : new_setup_files_) {
    if (virtual_files.contains(file)) request["new_setup_files"].push_back(root / file);
  }
  for (const auto& round : rounds) {
    request["rounds"].push_back({{"first", round.first}, {"last", round.last}, {"watch", round.watch}});
    if (round.mutant) request["rounds"].back()["mutant"] = *round.mutant;
    if (!round.stubs.empty()) request["rounds"].back()["stubs"] = round.stubs;
  }

  const auto text =
      exchange(to_text(request), timeout_.value_or(kDefaultTimeLimit) + kExtraTimePerRound * rounds.size());
  if (!text && text.error().kind == ErrorKind::environment)
    return RunResult{.error = excerpt(text.error().message, 2000), .crashed = true};
  const Json reply = parse_json(TRY(text));
  if (reply.value("is_low_on_memory", false)) TRY(server_.stop());
  RunResult result = reply.get<RunResult>();
  std::erase_if(result.loaded, [&](const std::string& file) { return !is_within(file, root); });
  for (auto& file : result.loaded) file = fs::path(file).lexically_relative(root);
  return result;
}

Result<JestSetup> WarmJest::inspect_setup(const std::string& path, const std::string& jest_dom) {
  const std::string text = fmt::format(
      "// @ts-nocheck\nprocess.regreen.inspect(global, () => require('{}'));\nit('loads', () => {{}});\n", jest_dom);
  const auto answer = exchange(to_text(TRY(request_for(path, {{path, text}}))), timeout_.value_or(kDefaultTimeLimit));
  if (!answer && answer.error().kind == ErrorKind::environment) return JestSetup();
  const Json reply = parse_json(TRY(answer));
  const auto from_root = [root = workspace_.root()](const fs::path& file) -> std::string {
    return is_within(file, root) ? file.lexically_relative(root) : "";
  };
  JestSetup setup{.root = from_root(reply.value("root", "")),
                  .config_file = from_root(reply.value("config_file", "")),
                  .added_matchers = reply.value("added", Strings()),
                  .replaced_matchers = reply.value("replaced", Strings())};
  setup.takes_more_files = reply.value("takes_more_files", false) && !setup.root.empty() &&
                           setup.config_file.empty() == reply.value("config_file", "").empty();
  for (const auto& file : reply.value("setup_files", Strings())) {
    if (!from_root(file).empty()) setup.setup_files.push_back(from_root(file));
  }
  return setup;
}

Result<Json> WarmJest::ask_tools(const Json& request) {
  TRY(start_if_needed());
  const auto reply = exchange(to_text(request), std::max(timeout_.value_or(kDefaultTimeLimit), kDefaultTimeLimit));
  if (!reply && reply.error().kind == ErrorKind::environment)
    return Json{{"failure", excerpt(reply.error().message, 300)}};
  return parse_json(TRY(reply));
}

std::string command_for_files(const std::string& command, const std::vector<fs::path>& files) {
  Strings patterns;
  // Escape with a character class, as in [.], since Jest reads some backslashes as Windows path separators.
  for (const auto& file : files) {
    std::string pattern;
    for (const char letter : file.string()) {
      const bool is_special = contains("$.*+?(){}|[", {&letter, 1});
      pattern += fmt::format(fmt::runtime(is_special ? "[{}]" : "{}"), letter == '^' || letter == '\\' ? '.' : letter);
    }
    patterns.push_back(pattern + "$");
  }
  return command_with(command, shell_command(patterns));
}

}  // namespace regreen::enzyme
