#include "testing/reading.h"

#include <algorithm>
#include <fstream>
#include <string>

#include "base/printable.h"

namespace regreen {
namespace {

constexpr std::size_t kBlock = 64 << 10;
constexpr std::size_t kLongestLine = 2 << 20;

}  // namespace

std::vector<fs::path> files_below(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error); !error && entry != end(entry); entry.increment(error)) {
    if (is_file(entry->path())) files.push_back(entry->path());
  }
  std::ranges::sort(files);
  return files;
}

void for_each_block(const fs::path& path, const std::function<void(std::string_view)>& take) {
  std::ifstream file(path, std::ios::binary);
  std::string block(kBlock, '\0');
  while (file.read(block.data(), kBlock).gcount() > 0) take(std::string_view(block).substr(0, file.gcount()));
}

void for_each_line(const fs::path& path, const std::function<void(std::string_view)>& take) {
  BoundedText line(kLongestLine);
  for_each_block(path, [&](std::string_view block) {
    for (std::size_t end = 0; (end = block.find('\n')) != std::string_view::npos; block.remove_prefix(end + 1)) {
      line.append(block.substr(0, end));
      take(line.text());
      line = BoundedText(kLongestLine);
    }
    line.append(block);
  });
  if (const std::string last = line.text(); !last.empty()) take(last);
}

}  // namespace regreen
