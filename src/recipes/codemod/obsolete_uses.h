#pragma once

#include "recipes/codemod/rules/example_file.h"

namespace regreen::codemod {

// Each of these finds, in a file, the uses of something that a change does away with.

// The imports of an export, its uses as a member, and the statements that take it along without naming it.
js::Nodes uses_of_export(const ExampleFile& file, const Move& move);

js::Nodes uses_of_entry(const ExampleFile& file, const EntryChange& change, const std::vector<Reference>& owners);

// A package whose name extends that of the old module, such as its paid edition, may pass the old export on.
js::Nodes imports_from_related_package(const ExampleFile& file, const Move& move);

// The properties of that name in any object, if the owner gets an object that is not written in its place.
js::Nodes possible_uses_of_entry(const ExampleFile& file, const EntryChange& change);

js::Nodes lines_with_all(const ExampleFile& file, const Strings& words, const Strings& new_names);

js::Nodes uses_of_module(const ExampleFile& file, const ModuleRename& rename);

// Where one of the project's own modules, or a file in its folder, still exports the old name.
js::Nodes definitions_of_export(const ExampleFile& file, const Move& move);

}  // namespace regreen::codemod
