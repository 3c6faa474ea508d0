#include "enzyme/shop.h"

namespace regreen {

std::string example_file(const std::string& path) { return must(read_file(source_folder() / "examples/shop" / path)); }

Shop::Shop(const FileTexts& files) {
  for (const char* path : {"package.json", "jest.setup.js", ".prettierrc", "src/Cart.jsx", "src/Confirm.jsx"})
    write(path, example_file(path));
  for (const auto& [path, text] : files) write(path, text);
  write(".gitignore", "node_modules\n");
  fs::create_directory_symlink(source_folder() / "examples/shop/node_modules", root() / "node_modules");
  commit();
}

Ran Shop::migrate(const Strings& more) const {
  Strings arguments = {"migrate", "enzyme-to-rtl", "--json"};
  append(arguments, more);
  return regreen(*this, arguments);
}

Ran Shop::verify(const std::string& path) const { return regreen(*this, {"verify", "enzyme-to-rtl", path, "--json"}); }

bool Shop::passes(const std::string& pattern) const {
  return must(run({{"node_modules/.bin/jest", "--ci", pattern}, {}, root()})).ok();
}

Strings reasons_of(const Json& task) {
  Strings reasons;
  for (const auto& reason : task.at("reasons"))
    reasons.push_back(fmt::format("{}: {}", reason["check"].get<std::string>(), reason["message"].get<std::string>()));
  return reasons;
}

}  // namespace regreen
