#include "app/shards.h"

#include "app/history.h"
#include "app/models.h"
#include "app/stored_request.h"
#include "base/regex.h"
#include "journal/encoding.h"
#include "report/json_report.h"
#include "workspace/diff.h"

namespace regreen::app {
namespace {

// These say how one machine does its part, not what the work is.
const Fields kLocalOptions =
    concat({{&Options::shard, &Options::dry_run, &Options::model, &Options::base_url, &Options::agent, &Options::price,
             &Options::max_requests, &Options::max_cost, &Options::max_failures},
            kJobOptions,
            kWorkspaceOptions});

Request without_local_options(Request request) {
  request.options = without(std::move(request.options), kLocalOptions);
  return request;
}

Checkpoint checkpoint_of(const PendingChange& result) {
  // A change under review must not land. It goes to the merge queue with its diff alone, which is saved as a patch.
  if (result.ended.status == Status::review) return {.pending = PendingChange{result.ended}};
  return result.change.empty() ? Checkpoint{.ended = result.ended} : Checkpoint{.pending = result};
}

struct ShardFile {
  std::string name;
  Shard shard;
  std::string commit;
  MergedShards part;
};

Result<ShardFile> read_shard(const std::string& name) try {
  const auto text = read_file(name);
  if (!text) return fail(ErrorKind::usage, "{}", text.error().message);
  const Json document = parse_json(*text);
  if (!document.contains("shard"))
    return fail(ErrorKind::usage, "{} is not what a run with --shard and --json prints", name);
  if (document.at("format") > kJsonFormat)
    return fail(ErrorKind::usage, "{} is from a newer regreen; upgrade regreen", name);
  const Json& shard = document.at("shard");
  const Result<Request> request = decode_request(shard.at("arguments").get<Strings>());
  if (!request) return fail(ErrorKind::usage, "{} is damaged: {}", name, request.error().message);
  if (!request->has_task_per_file())
    return fail(ErrorKind::usage, "{} is damaged: {} does not run in shards", name, request->command_name());
  // The file comes from another machine, so it must not set options such as base-url, which could expose an API key.
  const MergedShards part{shard.at("folder"), without_local_options(*request)};
  ShardFile file{name, {shard.at("index"), shard.at("count")}, shard.at("commit"), part};
  for (const auto& [target, result] : shard.at("results").items())
    file.part.checkpoints[target] = checkpoint_of(std::get<PendingChange>(TRY(decode({"kept", to_text(result)}))));
  return file;
} catch (const Json::exception& error) {
  return fail(ErrorKind::usage, "{} is damaged: {}", name, error.what());
}

Result<> check_belongs(const ShardFile& file, const ShardFile& first, const std::string& commit) {
  if (file.commit != commit) {
    return fail(ErrorKind::usage, "{} was made from another commit: {}, and {} is checked out here", file.name,
                file.commit.empty() ? "none" : file.commit, commit.empty() ? "none" : commit);
  }
  if (file.shard.count == first.shard.count && file.part.request == first.part.request &&
      file.part.folder == first.part.folder)
    return {};
  return fail(ErrorKind::usage, "{} and {} are shards of different commands", first.name, file.name);
}

}  // namespace

Result<std::optional<Shard>> shard_of(const Invocation& invocation) {
  const std::string text = invocation.options.shard.value_or("");
  if (text.empty()) return std::nullopt;
  Shard shard;
  if (Regex(R"((\d+)/(\d+))").matches(text, &shard.index, &shard.count) && shard.index >= 1 &&
      shard.index <= shard.count)
    return shard;
  return fail(ErrorKind::usage, "--shard needs I/N with I from 1 to N, such as 2/5, not '{}'", text);
}

Result<Json> shard_results(const Invocation& invocation, const Shard& shard, const Summary& summary) {
  const Project& project = invocation.project;
  std::map<std::string, PendingChange> changes;
  for (auto& [target, event] : TRY(TRY(open_journal(project))->entries(summary.run, {"kept"})))
    changes[target] = std::move(std::get<PendingChange>(event));

  Json results = Json::object();
  for (const auto& task : summary.tasks) {
    PendingChange kept{task.result};
    const Status status = task.result.status;
    if (status == Status::accepted || status == Status::partial || task.result.landed) {
      // The task's result leaves out the edits that another task made too, and that task may not land in the merge.
      const PendingChange& judged = changes[task.target];
      kept.change = judged.change;
      kept.ended.diff = judged.ended.diff;
      kept.ended.caveats = judged.ended.caveats;
    }
    kept.ended.landed = false;
    kept.ended.patch.clear();
    kept.ended.spent_elsewhere = task.usage;
    results[task.target] = parse_json(encode(kept).data);
  }
  return Json{{"index", shard.index},
              {"count", shard.count},
              {"commit", head_commit(project)},
              {"folder", project.folder.lexically_relative(project.root)},
              {"arguments", encode_request(without_local_options(invocation.request))},
              {"results", results}};
}

Result<MergedShards> merge_shards(const Project& project, const Strings& files) {
  const std::string commit = head_commit(project);
  std::map<int, ShardFile> shards;
  for (const auto& name : files) {
    ShardFile file = TRY(read_shard(name));
    TRY(check_belongs(file, shards.empty() ? file : shards.begin()->second, commit));
    const Shard shard = file.shard;
    if (const auto [known, is_new] = shards.try_emplace(shard.index, std::move(file)); !is_new)
      return fail(ErrorKind::usage, "shard {}/{} is there twice: in {} and in {}", shard.index, shard.count,
                  known->second.name, name);
  }
  MergedShards merged = shards.begin()->second.part;
  const int count = shards.begin()->second.shard.count;
  for (int index = 1; index <= count; ++index) {
    if (!shards.contains(index))
      return fail(ErrorKind::usage, "shard {}/{} is missing; there are {} of them here", index, count, shards.size());
    merged.checkpoints.merge(shards.at(index).part.checkpoints);
  }
  return merged;
}

Result<Invocation> resolve_merged(const MergedShards& merged, const Project& project, const Options& overrides) {
  Request request = merged.request;
  request.options.model = kNoModel;
  return resolve_stored(std::move(request), project.root / merged.folder, overrides);
}

}  // namespace regreen::app
