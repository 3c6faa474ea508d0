#include "recipes/codemod/sample_set.h"

#include <algorithm>

#include "base/assets.h"
#include "propose/saved_text.h"
#include "recipes/codemod/change_keywords.h"
#include "recipes/codemod/gaps.h"
#include "recipes/codemod/leftovers.h"
#include "recipes/codemod/mechanical.h"
#include "recipes/codemod/outputs.h"
#include "recipes/codemod/variations_file.h"

namespace regreen::codemod {
namespace {

bool does_not_parse(const Sample& sample) {
  return !sample.outline.error.empty() || !sample.expected_outline.error.empty();
}

// If a reply is truncated or malformed, keep the blocks before the error.
Samples variations_in_reply(std::string reply, const std::string& extension) {
  for (;; reply.resize(reply.rfind("```"))) {
    if (auto variations = read_variations(reply, extension)) return *variations;
    if (!contains(reply, "```")) return {};
  }
}

}  // namespace

Result<Sample> checked_example(const Project& project, const Folder& folder, WarmNode& node) {
  Samples samples = {folder.example};
  TRY(node.outline(samples));
  const Sample& example = samples.front();
  if (!example.outline.error.empty())
    return fail(ErrorKind::usage, "{} does not parse: {}", project.shown(example.path), example.outline.error);
  if (does_not_parse(example))
    return fail(ErrorKind::usage, "{} does not parse: {}", project.shown(folder.output_path),
                example.expected_outline.error);
  if (!is_equivalent(example.outline, example.expected_outline)) return example;
  return fail(ErrorKind::usage, "{} and {} are the same, formatting aside, so they show no change",
              project.shown(example.path), project.shown(folder.output_path));
}

std::string task_section(const Folder& folder) {
  const Sample& example = folder.example;
  return fmt::format("## Description\n{}\n\n## example-input{}\n{}\n## example-output{}\n{}\n",
                     trim(folder.description), example.extension, fenced(example.text), example.extension,
                     fenced(*example.expected));
}

Result<> SampleSet::gather(const Strings& corpus) {
  samples_ = {TRY(checked_example(project_, folder_, node_))};
  const ChangeKeywords keywords(example());
  Samples more = folder_.fixtures;
  append(more, mechanical_variations(example(), folder_.description));
  append(more, TRY(keywords.corpus(project_, corpus)));
  const Leftovers leftovers(folder_);
  const auto may_concern = [&](std::string_view text) { return leftovers.may_concern(text); };
  append(more, TRY(keywords.unrelated_files(project_, folder_.path, may_concern)));
  TRY(node_.outline(more));
  for (auto& sample : more) {
    if (sample.origin == Origin::fixture && does_not_parse(sample))
      return fail(ErrorKind::usage, "{} or its output does not parse: {}", project_.shown(sample.path),
                  sample.outline.error + sample.expected_outline.error);
    if (!does_not_parse(sample)) samples_.push_back(std::move(sample));
  }
  return {};
}

Result<> SampleSet::take_variations(const std::string& markdown) {
  const std::string path = folder_.inside(kVariationsFile);
  auto variations = read_variations(decoded(markdown), example().extension);
  if (!variations) return fail(ErrorKind::usage, "{}:{}", project_.shown(path), variations.error().message);
  TRY(node_.outline(*variations));
  dropped_.clear();
  for (auto& variation : *variations) {
    variation.path = path;
    const auto duplicate = std::ranges::find(samples_, variation.text, &Sample::text);
    if (duplicate != samples_.end() && duplicate->origin == Origin::fixture && variation.expected &&
        !is_equivalent(duplicate->expected_outline, variation.expected_outline)) {
      return fail(ErrorKind::usage,
                  "{}:{} and {} expect different outputs for one input; delete that fixture if it is the wrong one",
                  project_.shown(path), variation.line, project_.shown(duplicate->path));
    }
    if (does_not_parse(variation)) dropped_.push_back(fmt::format("{}:{}", project_.shown(path), variation.line));
  }
  std::erase_if(*variations, does_not_parse);
  std::erase_if(samples_, [](const Sample& sample) { return sample.origin == Origin::variation; });
  samples_.insert(samples_.begin() + 1, variations->begin(), variations->end());
  return {};
}

Result<std::string> SampleSet::ask_for_variations(const Ask& ask) {
  const std::string instructions =
      fill(asset("codemod/prompt/variations.md"), {{"language", example().extension.substr(1)}});
  const std::string gaps = gaps_text(names_without_sample(folder_.description, {example()}), forms_in_corpus(samples_));
  Samples variations = variations_in_reply(TRY(ask(instructions, task_section(folder_) + gaps)), example().extension);
  TRY(node_.outline(variations));
  // Models like to repeat the example, and to offer its output as an input.
  std::erase_if(variations, [&](const Sample& variation) {
    return does_not_parse(variation) || is_equivalent(variation.outline, example().outline) ||
           is_equivalent(variation.outline, example().expected_outline);
  });
  return variations_text(variations);
}

}  // namespace regreen::codemod
