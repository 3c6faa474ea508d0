#include "cli/shards.h"

#include "base/regex.h"
#include "cli/wiring.h"
#include "journal/encoding.h"
#include "report/json_report.h"
#include "workspace/diff.h"

namespace regreen {
namespace {

// These say how one machine does its part, not what the work is.
const Strings kLocalFlags = {"shard",  "dry-run",      "jobs",     "test-jobs",    "workspace",
                             "expose", "pass-env",     "model",    "base-url",     "agent",
                             "price",  "max-requests", "max-cost", "max-failures", "trust-project"};

struct ShardFile {
  std::string name;
  Shard shard;
  std::string commit;
  Merged part;
};

Result<ShardFile> read_shard(const std::string& name) try {
  const auto text = read_file(name);
  if (!text) return fail(ErrorKind::usage, "{}", text.error().message);
  const Json document = parse_json(*text);
  if (!document.contains("shard"))
    return fail(ErrorKind::usage, "{} is not what a run with --shard and --json prints", name);
  if (document.at("format") > kJsonFormat)
    return fail(ErrorKind::usage, "{} is from a newer regreen; upgrade this one", name);
  const Json& shard = document.at("shard");
  // The file comes from another machine, and must not choose where this one's keys go.
  const Strings arguments = without_flags(shard.at("arguments"), kLocalFlags);
  ShardFile file{name, {shard.at("index"), shard.at("count")}, shard.at("commit"), {shard.at("folder"), arguments}};
  for (const auto& [target, result] : shard.at("results").items()) {
    const PendingChange kept = std::get<PendingChange>(TRY(decode({"kept", to_text(result)})));
    file.part.checkpoints[target] = kept.change.empty() ? Checkpoint{.ended = kept.ended} : Checkpoint{.pending = kept};
  }
  return file;
} catch (const Json::exception& error) {
  return fail(ErrorKind::usage, "{} is damaged: {}", name, error.what());
}

Result<> check_belongs(const ShardFile& file, const ShardFile& first, const std::string& commit) {
  if (file.commit != commit) {
    return fail(ErrorKind::usage, "{} was made from another commit: {}, and {} is checked out here", file.name,
                file.commit.empty() ? "none" : file.commit, commit.empty() ? "none" : commit);
  }
  if (file.shard.count == first.shard.count && file.part.arguments == first.part.arguments &&
      file.part.folder == first.part.folder)
    return {};
  return fail(ErrorKind::usage, "{} and {} are shards of different commands", first.name, file.name);
}

}  // namespace

Result<std::optional<Shard>> shard_of(const Invocation& invocation) {
  if (invocation.shard.empty()) return std::nullopt;
  Shard shard;
  if (Regex(R"((\d+)/(\d+))").matches(invocation.shard, &shard.index, &shard.count) && shard.index >= 1 &&
      shard.index <= shard.count)
    return shard;
  return fail(ErrorKind::usage, "--shard needs I/N with I from 1 to N, such as 2/5, not '{}'", invocation.shard);
}

Result<Json> shard_results(const Invocation& invocation, const Shard& shard, const Summary& summary) {
  const Project& project = invocation.project;
  std::map<std::string, ChangeSet> changes;
  for (auto& [target, event] : TRY(TRY(open_journal(project))->entries(summary.run, {"kept"})))
    changes[target] = std::move(std::get<PendingChange>(event).change);

  Json results = Json::object();
  for (const auto& task : summary.tasks) {
    PendingChange kept{task.result};
    const Status status = task.result.status;
    if (status == Status::accepted || status == Status::partial || task.result.landed)
      kept.change = changes[task.target];
    kept.ended.landed = false;
    kept.ended.patch.clear();
    kept.ended.spent_elsewhere = task.usage;
    results[task.target] = parse_json(encode(kept).data);
  }
  return Json{{"index", shard.index},
              {"count", shard.count},
              {"commit", head_commit(project)},
              {"folder", project.folder.lexically_relative(project.root)},
              {"arguments", without_flags(invocation.arguments, kLocalFlags)},
              {"results", results}};
}

Result<Merged> merge_shards(const Project& project, const Strings& files) {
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
  Merged merged = shards.begin()->second.part;
  const int count = shards.begin()->second.shard.count;
  for (int index = 1; index <= count; ++index) {
    if (!shards.contains(index))
      return fail(ErrorKind::usage, "shard {}/{} is missing; there are {} of them here", index, count, shards.size());
    merged.checkpoints.merge(shards.at(index).part.checkpoints);
  }
  return merged;
}

}  // namespace regreen
