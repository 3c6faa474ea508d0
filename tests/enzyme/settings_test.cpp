// Edits to Jest's settings and set-up files, without running anything.

#include "base/json.h"
#include "recipes/enzyme/enzyme_removal.h"
#include "recipes/enzyme/jest_dom_setup.h"
#include "recipes/javascript/config_file.h"
#include "support/sandbox.h"

namespace regreen::enzyme {
namespace {

EnzymeRemoval removal_in(FileTexts files) {
  files.insert({"package.json", R"({"devDependencies": {"enzyme": "3", "jest": "29", "@types/enzyme": "3"}})"});
  const Sandbox sandbox(files);
  sandbox.commit();
  return must(plan_enzyme_removal(must(Project::find(sandbox.root()))));
}

TEST(ConfigFile, AnItemIsAddedInTheLayoutOfItsList) {
  const auto with_item = [](const std::string& text) {
    const ConfigFile config("jest.config.js", text);
    return config.with_item(config.jest_settings(), "b: 2");
  };
  EXPECT_EQ(with_item("module.exports = { a: 1 };"), "module.exports = { a: 1, b: 2 };");
  EXPECT_EQ(with_item("export default {\n  a: 1, // why\n};"), "export default {\n  a: 1, // why\n  b: 2,\n};");
  EXPECT_EQ(with_item("const c = {\n\ta: 1\n};\nmodule.exports = c;"),
            "const c = {\n\ta: 1,\n\tb: 2\n};\nmodule.exports = c;");
  EXPECT_FALSE(ConfigFile("jest.config.js", "module.exports = { ...base };").jest_settings());
  EXPECT_FALSE(ConfigFile("jest.config.js", "module.exports = create({ a: 1 });").jest_settings());
}

TEST(ConfigFile, OnlyJestDomMayBeRegistered) {
  const auto is_allowed = [](const std::string& settings, const std::string& setup) {
    const ChangeSet change = {
        {"jest.config.js", {"module.exports = { a: 1 };", "module.exports = { " + settings + " };"}},
        {"setup.js", {std::nullopt, setup}}};
    return only_registers_jest_dom(parse_change(change).front(), change);
  };
  const std::string entry = "setupFilesAfterEnv: ['<rootDir>/setup.js']";
  const std::string import = "import '@testing-library/jest-dom';\n";
  EXPECT_TRUE(is_allowed("a: 1, " + entry, import));
  EXPECT_FALSE(is_allowed("a: 2, " + entry, import));
  EXPECT_FALSE(is_allowed("a: 1, " + entry, import + "jest.retryTimes(9);\n"));
  EXPECT_FALSE(is_allowed("a: 1, setupFilesAfterEnv: ['other']", import));
}

TEST(Removal, TakesEnzymeOutOfSetUpFilesAndKeepsTheRest) {
  const EnzymeRemoval removal = removal_in({{"setup.js", R"(import chai from 'chai';
import chaiEnzyme from 'chai-enzyme';
import Enzyme, { mount } from 'enzyme';
import Adapter from '@wojtekmaj/enzyme-adapter-react-17';
import 'jest-enzyme';
import './polyfills';

// The adapter for React 17
const adapter = new Adapter();
Enzyme.configure({ adapter });
chai.use(chaiEnzyme());

global.mount = mount;
global.ready = true;
)"},
                                            {"tsconfig.json", R"({"compilerOptions": {"types": ["jest-enzyme"]}})"},
                                            {"jest.config.js",
                                             "module.exports = {\n  setupFiles: ['./setup.js'],\n  "
                                             "snapshotSerializers: ['enzyme-to-json/serializer', 'own'],\n"
                                             "  setupFilesAfterEnv: [require.resolve('jest-enzyme')]\n};\n"}});
  ASSERT_EQ(removal.change.size(), 4);
  EXPECT_EQ(removal.change.at("setup.js").after, "import './polyfills';\n\nglobal.ready = true;\n");
  EXPECT_EQ(removal.change.at("tsconfig.json").after, R"({"compilerOptions": {"types": []}})");
  EXPECT_EQ(removal.change.at("jest.config.js").after,
            "module.exports = {\n  setupFiles: ['./setup.js'],\n  snapshotSerializers: ['own']\n};\n");
  EXPECT_EQ(removal.change.at("package.json").after, R"({"devDependencies": {"jest": "29"}})");
}

TEST(Removal, AnyOtherUseOfEnzymeStopsIt) {
  const std::vector<FileTexts> projects = {
      {{"a.js", "import { mount } from 'enzyme';\nexport const show = (element) => mount(element);\n"}},
      {{"a.js", "it('x', () => shallow(1));\n"}, {"setup.js", "global.shallow = require('enzyme').shallow;\n"}},
      {{"a.js", "module.exports = { testEnvironment: 'enzyme' };\n"}},
      {{"a.js", "import Enzyme from 'enzyme';\nglobal.tools = { Enzyme, restore: failOnErrors() };\n"}},
      {{"a.js", "import chaiEnzyme from 'chai-enzyme';\nchai.use(dirtyChai).use(chaiEnzyme());\n"}},
      {{"a.js", "import { configure } from 'enzyme';\nit('x', () => {});\n"}}};
  for (const auto& files : projects) {
    const EnzymeRemoval removal = removal_in(files);
    EXPECT_THAT(removal.change, IsEmpty()) << files.at("a.js");
    EXPECT_THAT(removal.obstacles, ElementsAre("a.js")) << files.at("a.js");
  }
}

TEST(Removal, ListsAPackageThatOnlyEnzymeBroughtIn) {
  const EnzymeRemoval removal =
      removal_in({{".gitignore", "node_modules\n"},
                  {"node_modules/enzyme/package.json", R"({"dependencies": {"cheerio": "^1", "has": "^1"}})"},
                  {"a.test.js", "import { load } from 'cheerio';\nit('x', () => load(''));\n"}});
  EXPECT_EQ(parse_json(*removal.change.at("package.json").after)["devDependencies"],
            Json({{"cheerio", "^1"}, {"jest", "29"}}));
}

TEST(Removal, LeavesAPackageWithItsOwnEnzymeAndAnImportedSetUpFile) {
  const EnzymeRemoval removal = removal_in({{"other/package.json", R"({"devDependencies": {"enzyme": "3"}})"},
                                            {"other/a.test.js", "import 'enzyme';\nit('x', () => {});\n"},
                                            {"adapter.js", "require('enzyme').configure({});\n"},
                                            {"b.test.js", "import './adapter';\nit('x', () => {});\n"}});
  EXPECT_EQ(removal.change.size(), 2);
  EXPECT_EQ(removal.change.at("adapter.js").after, "");
}

}  // namespace
}  // namespace regreen::enzyme
