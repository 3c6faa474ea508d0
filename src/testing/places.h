#pragma once

#include <map>

#include "workspace/project.h"

namespace regreen {

struct Place {
  std::string path;  // from the project's root
  int line = 0;

  auto operator<=>(const Place&) const = default;
};

// Finds the lines of the project that a stack trace or a compiler's message points to.
class PlaceFinder {
 public:
  PlaceFinder(const Project& project, const Strings& files);

  // In the order of the text. Go and Java name a file without its folder; the folder of `near` settles such a name.
  std::vector<Place> places_in(std::string_view text, const std::string& near) const;

 private:
  std::string path_meant_by(const std::string& name, const fs::path& near) const;

  const Project& project_;
  std::map<std::string, Strings> by_file_name_;
};

}  // namespace regreen
