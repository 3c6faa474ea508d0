#include "base/assets.h"

namespace regreen {

Result<> install_assets(std::string_view prefix, const fs::path& folder) {
  for (const auto& [path, text] : assets()) {
    if (path.starts_with(prefix)) TRY(write_file(folder / path, text));
  }
  return {};
}

}  // namespace regreen
