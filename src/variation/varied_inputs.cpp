#include "variation/varied_inputs.h"

#include <atomic>

#include "base/printable.h"
#include "base/regex.h"
#include "variation/neighbours.h"

namespace regreen {
namespace {

constexpr std::size_t kMaxShownBytes = 240;
constexpr std::size_t kMaxResultValues = 24;
constexpr int kMaxBuildAttempts = 4;
constexpr Seconds kVariedCallTime{0.3};
constexpr int kSlowdownOfVariedCall = 10;
// Covers the time that probes spend on varied calls, and JavaScript's wait for a callback.
constexpr Seconds kInstrumentedRunAllowance{20};
constexpr int kSlowdownOfInstrumentedRun = 5;

std::string shown_code(std::string_view code) {
  static const Regex line_break(R"(\s*\n\s*)");
  std::string text(code);
  line_break.replace_all(text, " ");
  return std::string(trim(replace_all(excerpt(text, kMaxShownBytes), "\n", " ")));
}

// Removes what differs between two runs of the same code.
std::string without_run_details(std::string text, const Workspace& workspace) {
  static const Regex address(R"(\b0x[0-9a-fA-F]{7,16}\b|\bid='\d+')");
  static const Regex uuid(R"(\b[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[0-9a-f]{4}-[0-9a-f]{12}\b)");
  address.replace_all(text, "0x");
  uuid.replace_all(text, "<uuid>");
  if (!contains(text, "/")) return text;
  text = replace_all(text, workspace.root().string(), "<project>");
  const Regex temporary(fmt::format(R"((^|[^\w.>-])(?:{}|/tmp|(?:/private)?/var/folders)/[^\s'"]*)",
                                    Regex::escape(workspace.shared_folder().parent_path().string())));
  temporary.replace_all(text, "\\1<temporary path>");
  return text;
}

Description leaves_of(const LoggedCall& call) {
  Description leaves;
  for (const Description& input : call.inputs)
    std::ranges::copy_if(input, std::back_inserter(leaves), &ValuePart::is_leaf);
  return leaves;
}

LoggedCall with_leaf(LoggedCall call, std::size_t leaf, const std::string& value) {
  std::size_t seen = 0;
  for (Description& input : call.inputs) {
    for (ValuePart& part : input) {
      if (part.is_leaf() && seen++ == leaf) part.value = value;
    }
  }
  return call;
}

std::string site_and_values(const LoggedCall& call) {
  std::string text = std::to_string(call.site);
  for (const Description& input : call.inputs) text += '\n' + code_of(input, "");
  return text;
}

std::string code_with_values(const CallSite& site, const LoggedCall& call, std::string_view language) {
  Strings codes;
  for (const Description& input : call.inputs) codes.push_back(code_of(input, language));
  // In Go, one argument may give several values.
  if (codes.size() != site.inputs.size())
    return fmt::format("{}({})", site.node.field("function").text(), join(codes, ", "));
  const std::size_t start = site.node.span().begin;
  Edits values;
  for (std::size_t index = 0; index < codes.size(); ++index) {
    // An object that the probe does not describe keeps the name that the test gives it.
    if (contains(codes[index], "<") && std::ranges::none_of(call.inputs[index], &ValuePart::is_leaf)) continue;
    const Span span = site.inputs[index].span();
    values.push_back({{span.begin - start, span.end - start}, codes[index]});
  }
  return apply_edits(site.node.text(), std::move(values));
}

// The key without its count.
std::string inputs_key(const LoggedCall& call) { return call.key.substr(0, call.key.rfind(':')); }

}  // namespace

bool VariedInputs::supports(const Source& test_file) {
  return test_file.language() != nullptr &&
         has({"python", "ruby", "javascript", "typescript", "tsx", "go"}, test_file.language()->name);
}

Result<VariedInputs> VariedInputs::record(TestSession& session, const TestReport& report,
                                          const std::vector<const TestResult*>& tests,
                                          const std::vector<Source>& test_files, const NameSet& names) {
  VariedInputs inputs;
  inputs.session_ = &session;
  std::size_t count = 0;
  for (const Source& source : test_files) {
    if (supports(source)) inputs.add_file(source, names, count);
  }
  if (count == 0) return inputs;

  inputs.options_.only = selection_of(tests);
  inputs.options_.time_limit = kInstrumentedRunAllowance + kSlowdownOfInstrumentedRun * report.exit.time;
  for (int attempt = 0; attempt < kMaxBuildAttempts; ++attempt) {
    if (!inputs.drop_sites_that_do_not_compile(TRY(inputs.run_instrumented({}, {})))) break;
  }
  inputs.add_tested_calls(read_call_log(inputs.folder()));
  return inputs;
}

void VariedInputs::add_neighbours(const std::vector<CallId>& origins, const Literals& hints, std::size_t limit) {
  std::vector<CallId> varied;
  std::vector<Description> leaves;
  for (const CallId origin : origins) {
    if (calls_.at(origin).origin || !recordings_[origin].logged.can_vary) continue;
    varied.push_back(origin);
    leaves.push_back(leaves_of(recordings_[origin].logged));
  }
  std::set<std::string> known;
  for (const Recording& recording : recordings_) known.insert(site_and_values(recording.logged));

  const std::size_t before = calls_.size();
  for (const auto& [index, leaf, value] : neighbours_in_turns(leaves, hints)) {
    if (calls_.size() - before >= limit) break;
    const CallId origin = varied[index];
    Recording recording{with_leaf(recordings_[origin].logged, leaf, value), recordings_[origin].time, leaf, value};
    if (!known.insert(site_and_values(recording.logged)).second) continue;
    calls_.push_back(call_for(recording.logged));
    calls_.back().origin = origin;
    recordings_.push_back(std::move(recording));
  }
}

Result<Behaviours> VariedInputs::run(const FileOverlay& files) {
  Behaviours behaviours;
  if (calls_.empty()) return behaviours;
  std::vector<PlannedVariant> plan;
  std::set<CallId> controlled;
  for (CallId id = 0; id < calls_.size(); ++id) {
    const auto& [logged, time, leaf, value] = recordings_[id];
    const std::optional<CallId> origin = calls_[id].origin;
    if (!origin) continue;
    const Seconds limit = kVariedCallTime + kSlowdownOfVariedCall * time;
    if (controlled.insert(*origin).second) plan.push_back({logged.key, std::string(kControlVariant), {}, "", limit});
    plan.push_back({logged.key, std::to_string(id), leaf, value, limit});
  }
  TRY(run_instrumented(files, plan));

  const CallLog log = read_call_log(folder());
  const auto find = [&](CallId id, std::string_view variant) -> std::optional<Behaviour> {
    const auto found = log.results.find({recordings_[id].logged.key, std::string(variant)});
    return found != log.results.end() ? std::optional(behaviour_of(found->second, calls_[id].site)) : std::nullopt;
  };
  // If the control differs from the tested call, then a varied call's result is not due to its inputs alone.
  std::erase_if(controlled, [&](CallId id) { return !find(id, "") || find(id, "") != find(id, kControlVariant); });
  for (CallId id = 0; id < calls_.size(); ++id) {
    const std::optional<CallId> origin = calls_[id].origin;
    if (origin && !controlled.contains(*origin)) continue;
    if (auto behaviour = find(id, origin ? std::to_string(id) : "")) behaviours[id] = std::move(*behaviour);
  }
  return behaviours;
}

void VariedInputs::add_file(const Source& source, const NameSet& names, std::size_t& site_count) {
  const fs::path& root = session_->workspace().project().root;
  const bool is_go = source.language()->name == "go";
  TestFile file{.source = source, .go_module = is_go ? go_module_of(root, source.path()) : std::nullopt};
  if (is_go && !file.go_module) return;
  const bool reaches_outside = is_go && go_package_reaches_outside(root, source.path());
  for (CallSite& site : find_call_sites(source, names, foreign_names(source, root, names))) {
    site.can_vary = site.can_vary && !reaches_outside;
    file.sites[site_count++] = std::move(site);
  }
  if (!file.sites.empty()) files_.push_back(std::move(file));
}

bool VariedInputs::drop_sites_that_do_not_compile(const TestReport& report) {
  bool has_dropped = false;
  for (auto& [source, sites, go_module] : files_) {
    for (const RunError& error : report.errors)
      has_dropped = (go_module && drop_go_sites_in_errors(source, sites, error.message)) || has_dropped;
  }
  return has_dropped;
}

// The probes find this folder beside their own.
fs::path VariedInputs::folder() const { return session_->workspace().shared_folder() / "regreen-calls"; }

Result<TestReport> VariedInputs::run_instrumented(const FileOverlay& files, const std::vector<PlannedVariant>& plan) {
  static std::atomic<unsigned> runs = 0;
  const unsigned run = ++runs;
  FileOverlay overlay;
  for (const auto& [source, sites, go_module] : files_) {
    overlay.merge(go_module ? instrumented_go(source, sites, *go_module, folder())
                            : FileOverlay{{source.path(), instrumented(source, sites, run)}});
  }
  overlay.insert(files.begin(), files.end());
  TRY(write_call_plan(folder(), plan));
  return session_->rerun_warm(overlay, options_);
}

void VariedInputs::add_tested_calls(const CallLog& log) {
  std::vector<LoggedCall> logged_calls = log.calls;
  std::ranges::stable_sort(logged_calls, {}, &LoggedCall::site);
  std::set<std::string> seen;
  for (LoggedCall& logged : logged_calls) {
    const auto result = log.results.find({logged.key, ""});
    if (file_with(logged.site) == nullptr || result == log.results.end()) continue;
    Behaviour behaviour = behaviour_of(result->second, logged.site);
    if (!seen.insert(inputs_key(logged) + behaviour.error + behaviour.digest).second) continue;
    logged.can_vary = logged.can_vary && file_with(logged.site)->sites.at(logged.site).can_vary;
    recorded_[calls_.size()] = std::move(behaviour);
    calls_.push_back(call_for(logged));
    recordings_.push_back({std::move(logged), result->second.time});
  }
}

const VariedInputs::TestFile* VariedInputs::file_with(std::size_t site) const {
  const auto found = std::ranges::find_if(files_, [&](const TestFile& file) { return file.sites.contains(site); });
  return found != files_.end() ? &*found : nullptr;
}

Call VariedInputs::call_for(const LoggedCall& logged) const {
  const TestFile& file = *file_with(logged.site);
  const Source& source = file.source;
  const CallSite& site = file.sites.at(logged.site);
  const Match* test = source.enclosing("test", site.node.span());
  return {.code = shown_code(code_with_values(site, logged, source.language()->name)),
          .path = source.path(),
          .line = site.node.line(),
          .test = test != nullptr ? name_in(*test) : "",
          .site = logged.site,
          .inputs = literals_of(leaves_of(logged))};
}

Behaviour VariedInputs::behaviour_of(const LoggedResult& result, std::size_t site) const {
  const std::string text =
      without_run_details(code_of(result.value, file_with(site)->source.language()->name), session_->workspace());
  Literals values = literals_of(result.value);
  if (values.size() > kMaxResultValues) values.resize(kMaxResultValues);
  return {shown_code(result.error), shown_code(text), fmt::format("{:016x}", stable_hash(text)), std::move(values)};
}

}  // namespace regreen
