#pragma once

#include "app/run.h"
#include "base/json.h"

namespace regreen::app {

struct Shard {
  int index = 1;
  int count = 1;

  // Depends only on the path, so every machine assigns a file to the same shard.
  bool holds(const std::string& path) const { return stable_hash(path) % count == static_cast<unsigned>(index - 1); }
};

// Nothing without --shard.
Result<std::optional<Shard>> shard_of(const Invocation& invocation);

// What a shard's --json holds for `merge`, beside the usual fields.
Result<Json> shard_results(const Invocation& invocation, const Shard& shard, const Summary& summary);

struct MergedShards {
  std::string folder;  // from the project's root
  Request request;     // without the options that are local to one machine
  Checkpoints checkpoints;
};

// Fails unless the files are all the shards of one command, each once, made from the commit that is checked out.
Result<MergedShards> merge_shards(const Project& project, const Strings& files);

// The shards' request, with no model unless `overrides` names one. This process moves to the folder where they ran.
Result<Invocation> resolve_merged(const MergedShards& merged, const Project& project, const Options& overrides);

}  // namespace regreen::app
