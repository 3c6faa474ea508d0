#include "recipes/codemod/warm_node.h"

#include "base/assets.h"
#include "base/json.h"

namespace regreen::codemod {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Outline::Binding, name, module, origin)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Outline::Key, name, is_shorthand, is_imported, module, start)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Outline::Export, name, is_shorthand, end)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Outline::Import, name, kind, is_marked_alone, is_in_braces,
                                                is_used_as_value, start, keyword_end)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Outline, error, shape, comments, bindings, free, templates, directives,
                                                objects, properties, members, exports, imports)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Formatted, text, failure)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Transformed, error, output, again, outline, reports, has_printer_damage)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Application, error, results)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Problem, tool, line, message)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Checked, codemod, problems, skipped, crashes)

namespace {

constexpr const char* kReply = "regreen: ";
constexpr Seconds kLimitForOneFile{15};
constexpr Seconds kLimitForTools{300};

// A codemod may depend on the file name. A sample with no file of its own gets the example's name.
Json json_of(const Sample& sample, const std::string& text) {
  const bool is_a_file = sample.origin != Origin::variation && sample.origin != Origin::mechanical;
  return {{"path", is_a_file ? sample.path : "example-input" + sample.extension}, {"text", text}};
}

template <class Value>
Result<Value> read_as(const Result<std::string>& reply) try {
  return Json::parse(TRY(reply)).get<Value>();
} catch (const Json::exception& error) {
  return fail(ErrorKind::environment, "Node's reply is damaged: {}", error.what());
}

}  // namespace

WarmNode::WarmNode(Workspace& workspace, std::string codemod, std::optional<Seconds> timeout)
    : workspace_(workspace), codemod_(std::move(codemod)), timeout_(timeout), server_(workspace, kReply) {}

Result<std::string> WarmNode::exchange(const std::string& request, Seconds limit) {
  const fs::path folder = workspace_.shared_folder() / "codemod";
  if (!server_.is_running()) {
    TRY(workspace_.reset({}));
    TRY(install_assets("probe/", workspace_.shared_folder()));
    TRY(install_assets("codemod/probe/", workspace_.shared_folder()));
    TRY(server_.start({{"node", folder / "probe/server.cjs", workspace_.root() / codemod_, folder / "request.json"}}));
  }
  TRY(write_file(folder / "request.json", request));
  return server_.request(limit);
}

Result<> WarmNode::outline(Samples& samples) {
  Json files = Json::array();
  for (const auto& sample : samples) {
    files.push_back(json_of(sample, sample.text));
    files.push_back(json_of(sample, sample.must_stay() ? "" : sample.expected.value_or("")));
  }
  const auto outlines =
      TRY(read_as<std::vector<Outline>>(exchange(to_text({{"kind", "outline"}, {"samples", files}}), kLimitForTools)));
  for (std::size_t i = 0; i < samples.size(); ++i) {
    samples[i].outline = outlines.at(2 * i);
    samples[i].expected_outline = outlines.at(2 * i + (samples[i].must_stay() ? 0 : 1));
  }
  return {};
}

Result<Outline> WarmNode::outline(const std::string& path, const std::string& text) {
  Samples samples = {{.origin = Origin::corpus, .text = text, .path = path}};
  TRY(outline(samples));
  return samples.front().outline;
}

Result<Application> WarmNode::apply(const std::string& codemod, const Samples& samples, bool restores_comments) {
  const Seconds each = timeout_.value_or(kLimitForOneFile);
  Json request = {{"kind", "run"}, {"codemod", codemod}, {"seconds", each.count()}, {"samples", Json::array()}};
  request["restores_comments"] = restores_comments;
  for (const auto& sample : samples) request["samples"].push_back(json_of(sample, sample.text));
  return read_as<Application>(exchange(to_text(request), kLimitForTools + 2 * each * samples.size()));
}

Result<Checked> WarmNode::check(const std::string& codemod, bool with_fixes) {
  const Json request = {{"kind", "check"}, {"root", workspace_.root()}, {"codemod", codemod}, {"fixes", with_fixes}};
  return read_as<Checked>(exchange(to_text(request), kLimitForTools));
}

Result<Formatted> WarmNode::format(const std::string& path, const std::string& original, const std::string& text) {
  const fs::path root = workspace_.root();
  const Json request = {
      {"kind", "format"}, {"root", root}, {"file", root / path}, {"original", original}, {"text", text}};
  return read_as<Formatted>(exchange(to_text(request), kLimitForTools));
}

}  // namespace regreen::codemod
