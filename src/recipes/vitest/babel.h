#pragma once

// Whether Vitest needs the project's Babel.

#include "recipes/vitest/survey.h"

namespace regreen::vitest {

struct BabelTransform {
  std::string files;  // a pattern
  Json options;
};

// Whether Babel's settings do more than Vite does by itself, which is to compile standard JavaScript and TypeScript.
// JSX counts as more, since Babel takes it in any file and joins the lines of an attribute.
bool does_more_than_vite(const std::string& name, const std::string& text);

// Nothing if Jest does not use Babel, or if Vite can take its place.
std::optional<BabelTransform> babel_transform_of(const Survey& survey, const Project& project);

}  // namespace regreen::vitest
