#pragma once

// Where secrets are kept: under the home folder, and in a project.

#include "workspace/project.h"

namespace regreen {

// The files and folders under home that hold credentials, with links followed. Those in `exposed_paths` are left out.
std::vector<fs::path> home_credentials(const Project& project, const Strings& exposed_paths);

// What commands read in place of such a file: nothing, or the part that a tool needs and that is no secret.
std::string placeholder_for(const fs::path& credentials);

// Whether a file of this name holds secrets, such as .env or server.key.
bool has_secret_name(std::string_view path);

// The project's files that have such a name, or that a link with such a name leads to. Ignored files count.
Strings secret_files(const Project& project);

// The ignored files that a person may have put there: neither installed nor generated, and only some of each folder.
Strings ignored_files(const Project& project);

}  // namespace regreen
