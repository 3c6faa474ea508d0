#include "speedup/lending.h"

namespace regreen {
namespace {

std::string lending_file(const std::string& path) {
  return must(read_file(source_folder() / "tests/rules/lending" / path));
}

Ran run_in(const Lending& project, Strings arguments) {
  append(arguments, {"--json", "--expose", project.outside()});
  return regreen(project, arguments, {{"OUTSIDE", project.outside()}, {"PGPORT", std::nullopt}});
}

}  // namespace

std::string spec_with(const std::string& body) {
  return "require \"spec_helper\"\n\nRSpec.describe Reader do\n" + body + "end\n";
}

std::string routine(int examples) {
  std::string text = "  let(:shelf) { create(:shelf) }\n\n";
  for (int i = 0; i < examples; ++i)
    text += fmt::format("  it(\"reads {}\") {{ expect(shelf.name).to eq(\"Maps\") }}\n", i);
  return text;
}

Lending::Lending(const std::string& body, const std::string& configuration)
    : Sandbox({{"lib/models.rb", lending_file("lib/models.rb")},
               {"spec/spec_helper.rb", lending_file("spec/spec_helper.rb") + configuration},
               {kSpec, spec_with(body)},
               {".gitignore", "*.sqlite3*\n"}}) {
  must(make_folders(outside()));
  commit();
}

Ran Lending::speed_up(const Strings& more) const {
  Strings arguments = {"speedup"};
  append(arguments, more);
  return run_in(*this, arguments);
}

Ran Lending::verify(const std::vector<std::pair<std::string, std::string>>& replacements) const {
  std::string text = replace_all(read(kSpec), "\n\nRSpec.describe",
                                 "\nrequire \"test_prof/recipes/rspec/let_it_be\"\n\nRSpec.describe");
  for (const auto& [from, to] : replacements) {
    EXPECT_THAT(text, HasSubstr(from));
    text = replace_all(text, from, to);
  }
  write(kSpec, text);
  return run_in(*this, {"verify", "speedup", kSpec});
}

bool Lending::passes() const {
  return must(run({{"rspec"}, {{"OUTSIDE", outside()}, {"PGPORT", std::nullopt}}, root()})).ok();
}

bool Lending::catches(const std::string& code, const std::string& bug) const {
  EXPECT_THAT(lending_file("lib/models.rb"), HasSubstr(code));
  write("lib/models.rb", replace_all(lending_file("lib/models.rb"), code, bug));
  return !passes();
}

}  // namespace regreen
