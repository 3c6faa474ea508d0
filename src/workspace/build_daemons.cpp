#include "workspace/build_daemons.h"

namespace regreen {

Environment private_build_daemons(const fs::path& folder) {
  // Unlike org.gradle.daemon=false, this holds when the command has --daemon.
  const std::string registry = fmt::format("\"-Dorg.gradle.daemon.registry.base={}\"", (folder / "gradle").string());
  return {{"GRADLE_OPTS", std::string(trim(environment_variable("GRADLE_OPTS") + " " + registry))},
          {"MVND_DAEMON_STORAGE", folder / "mvnd"}};
}

}  // namespace regreen
