#include "syntax/language.h"

#include <algorithm>

extern "C" {
const TSLanguage* tree_sitter_cpp();
const TSLanguage* tree_sitter_go();
const TSLanguage* tree_sitter_java();
const TSLanguage* tree_sitter_javascript();
const TSLanguage* tree_sitter_python();
const TSLanguage* tree_sitter_ruby();
const TSLanguage* tree_sitter_rust();
const TSLanguage* tree_sitter_tsx();
const TSLanguage* tree_sitter_typescript();
}

namespace regreen {

const std::vector<Language>& languages() {
  constexpr std::string_view kThrow = "void (() => { throw new Error('reached'); })()";
  static const std::vector<Language> all = {
      {"python", {".py"}, tree_sitter_python, "python.scm", "assert False", true},
      {"ruby", {".rb", ".rake"}, tree_sitter_ruby, "ruby.scm", "raise('reached')", true},
      {"javascript", {".js", ".jsx", ".mjs", ".cjs"}, tree_sitter_javascript, "javascript.scm", kThrow, true},
      {"typescript", {".ts", ".mts", ".cts"}, tree_sitter_typescript, "javascript.scm", kThrow, true},
      // Also reads more of Flow than the JavaScript grammar does.
      {"tsx", {".tsx", ".js", ".jsx"}, tree_sitter_tsx, "javascript.scm", kThrow, true},
      {"go", {".go"}, tree_sitter_go, "go.scm", "t.FailNow(); $0"},
      {"rust", {".rs"}, tree_sitter_rust, "rust.scm", "if true { panic!() } else { $0 }"},
      {"java", {".java"}, tree_sitter_java, "java.scm", "if (true) throw new AssertionError(); else $0"},
      {"cpp",
       {".cpp", ".cc", ".cxx", ".c", ".h", ".hpp", ".hh"},
       tree_sitter_cpp,
       "cpp.scm",
       "if (1) throw 1; else $0"},
  };
  return all;
}

std::vector<const Language*> languages_of(std::string_view path) {
  std::vector<const Language*> found;
  for (const auto& language : languages()) {
    if (std::ranges::any_of(language.extensions, [&](const auto& end) { return path.ends_with(end); })) {
      found.push_back(&language);
    }
  }
  return found;
}

}  // namespace regreen
