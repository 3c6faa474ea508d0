#pragma once

#include "recipes/enzyme/rules/rewrite_context.h"

namespace regreen::enzyme {

// The module of helpers that a test file should import: the project's own copy, or else where a new copy belongs.
struct HelpersModule {
  std::string path;
  std::string text;  // empty if the file is there already
};

HelpersModule helpers_module_for(const RewriteContext& context);

// How the file at `importer` names the module at `path`.
std::string specifier_for(const std::string& path, const std::string& importer);

}  // namespace regreen::enzyme
