#include "testing/places.h"

#include "base/regex.h"

namespace regreen {

PlaceFinder::PlaceFinder(const Project& project, const Strings& files) : project_(project) {
  for (const auto& path : files) by_file_name_[fs::path(path).filename()].push_back(path);
}

std::vector<Place> PlaceFinder::places_in(std::string_view text, const std::string& near) const {
  // As in a.js:3, File "a.py", line 3, A.java:[3,5] and a.ts(3,5).
  static const Regex place(R"re(([^\s"'`():\[\]<>]+\.\w+)(?::\[?|", line |\()(\d{1,7}))re");
  std::vector<Place> places;
  int line = 0;
  for (std::string name; place.find_next(text, &name, &line);) {
    if (std::string path = path_meant_by(name, near); !path.empty()) places.push_back({std::move(path), line});
  }
  return places;
}

std::string PlaceFinder::path_meant_by(const std::string& name, const fs::path& near) const {
  const auto namesakes = by_file_name_.find(fs::path(name).filename());
  if (namesakes == by_file_name_.end()) return "";
  for (std::string path : {project_.from_root(name), (near.parent_path() / name).lexically_normal().string()}) {
    if (has(namesakes->second, path)) return path;
  }
  Strings paths = namesakes->second;
  std::erase_if(paths, [&](const std::string& path) { return !("/" + path).ends_with("/" + name); });
  return paths.size() == 1 ? paths.front() : "";
}

}  // namespace regreen
