#include "support/sandbox.h"

namespace regreen {

fs::path source_folder() { return REGREEN_SOURCE_DIR; }

Sandbox::Sandbox(const FileTexts& files) : scratch_(must(Scratch::create())), root_(scratch_.path() / "project") {
  must(make_folders(root_));
  for (const auto& [path, text] : files) write(path, text);
}

void Sandbox::write(const std::string& path, std::string_view text) const { must(write_file(root_ / path, text)); }

std::string Sandbox::read(const std::string& path) const { return must(read_file(root_ / path)); }

std::string Sandbox::shell(const std::string& command) const {
  return must(output_of({.arguments = {"sh", "-c", command}, .folder = root_}));
}

void Sandbox::commit() const {
  shell(
      "git init -q && git add -A && "
      "git -c user.name=test -c user.email=test@example.invalid commit -q --allow-empty -m state");
}

void Sandbox::link_node_modules() const {
  fs::create_directory_symlink(source_folder() / "node_modules", root_ / "node_modules");
}

}  // namespace regreen
