#include "testing/warm_project.h"

namespace regreen {

WarmProject::WarmProject(const FileTexts& files, std::string command)
    : files_(files),
      command_(std::move(command)),
      warm_project_(files, Isolation::copy),
      cold_project_(files, Isolation::copy),
      warm_(warm_project_.workspace()),
      cold_(cold_project_.workspace(), command_, Seconds(200)) {
  must(warm_.start({command_, {Seconds(200)}}));
}

FileOverlay WarmProject::edit(const std::string& path, std::string_view from, std::string_view to) const {
  std::string text = files_.at(path);
  return {{path, text.replace(text.find(from), from.size(), to)}};
}

std::optional<TestReport> WarmProject::run_warm(const FileOverlay& files, const TestOptions& options) {
  return must(warm_.run({command_, {options.time_limit.value_or(Seconds(200))}, options}, files));
}

TestReport WarmProject::expect_same_as_cold(const FileOverlay& files, const TestOptions& options) {
  TestReport cold = must(cold_.rerun(files, options));
  const std::optional<TestReport> warm = run_warm(files, options);
  if (!warm) {
    ADD_FAILURE() << "the warm runner answered unsupported";
    return cold;
  }
  EXPECT_EQ(entries(*warm), entries(cold)) << warm->exit.output << errors_of(*warm);
  EXPECT_EQ(warm->exit.status, cold.exit.status) << warm->exit.output;
  return *warm;
}

std::size_t WarmProject::start_ups() const { return warm_project_.read("start-ups").value_or("").size(); }

}  // namespace regreen
