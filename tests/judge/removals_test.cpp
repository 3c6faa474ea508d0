#include "judge/still_used.h"
#include "judge/unrelated_removals.h"
#include "support/sandbox.h"

namespace regreen {
namespace {

struct Use {
  std::string name;
  std::string path, before;
  Content after;
  FileTexts others;
  bool is_used;
};

const std::string kPython = "def add(a, b):\n    return a + b\n", kRefund = "def refund(x):\n    return -x\n";
const std::string kScript = "export const add = (a, b) => a + b;\n",
                  kRefundJs = "export function refund(x) { return -x; }\n";

Use python(std::string name, FileTexts others, bool is_used) {
  return {std::move(name), "shop/calc.py", kPython + kRefund, kPython, std::move(others), is_used};
}

Use script(std::string name, FileTexts others, bool is_used) {
  return {std::move(name), "src/calc.js", kScript + kRefundJs, kScript, std::move(others), is_used};
}

const std::vector<Use> kUses = {
    python("Imported", {{"app.py", "from shop.calc import refund as back\n"}}, true),
    python("ThroughAnAlias", {{"app.py", "import shop.calc as c\nprint(f'{c.refund(1)}')\n"}}, true),
    python("ThroughThePackage", {{"shop/app.py", "from . import calc\ncalc.refund(1)\n"}}, true),
    python("ThroughAStar", {{"shop/__init__.py", "from .calc import *\n"}, {"app.py", "from shop import refund\n"}},
           true),
    python("AsAnEntryPoint", {{"pyproject.toml", "[project.scripts]\nback = \"shop.calc:refund\"\n"}}, true),
    python("AnotherModulesName", {{"app.py", "from shop.calc import add\nfrom bank import refund\nrefund(1)\n"}},
           false),
    python("OnlyInAComment", {{"app.py", "import shop.calc\n# refund\nx = 'refund'\n"}}, false),
    python("InAScript", {{"bin/tool", "#!/usr/bin/env python3\nfrom shop.calc import refund\n"}}, true),
    python("ANamesakeBesideTheUser", {{"b/main.py", "from calc import refund\n"}, {"b/calc.py", kRefund}}, false),
    script("InAVueFile", {{"src/A.vue", "<script setup>\nimport { refund } from './calc'\n</script>\n"}}, true),
    script("APackageOfThatName", {{"app.js", "const { refund } = require('calc');\n"}}, false),
    {"PassedOnByAPackage",
     "shop/__init__.py",
     "from .cart import total\n",
     "",
     {{"app.py", "from shop import total\n"}},
     true},
    {"UnderACondition", "m.py", "if X:\n    A, B = 1, 2\n", "", {{"app.py", "from m import B\n"}}, true},
    {"NowAMethod",
     "m.py",
     kRefund,
     "class A:\n    def refund(self): pass\n",
     {{"app.py", "from m import refund\n"}},
     true},
    {"ThroughSuper",
     "m.py",
     "class A:\n    def save(self): pass\n",
     "class A:\n    pass\n",
     {{"app.py", "from m import A\nclass B(A):\n    def save(self): super().save()\n"}},
     true},
    {"NowInherited",
     "m.py",
     "class A:\n    def items(self): pass\n",
     "class A(UserDict):\n    pass\n",
     {{"app.py", "from m import A\nA().items()\n"}},
     false},
    {"AnyLibrarysMethod",
     "m.py",
     "class A:\n    def close(self): pass\n",
     "class A:\n    pass\n",
     {{"app.py", "open('x').close()\n"}},
     false},
    {"TheDefaultExport",
     "c.js",
     "export default function () {}\n",
     "export const x = 1;\n",
     {{"app.js", "import Cart from './c.js';\n"}},
     true},
    {"TheWholeModule", "c.js", "module.exports = () => 1;\n", "", {{"app.js", "const cart = require('./c');\n"}}, true},
    {"AssignedAsAWhole",
     "c.js",
     "exports.a = 1;\n",
     "Object.assign(exports, { a: 1 });\n",
     {{"app.js", "const { a } = require('./c');\n"}},
     false},
    {"AClassThatMoved",
     "a.py",
     "class S:\n    def sign(self): pass\n",
     "from b import S\n",
     {{"app.py", "from a import S\nS().sign()\n"}},
     false},
    {"MovedBehindAStar",
     "index.ts",
     "export const sep = 1;\n",
     "export * from './path';\n",
     {{"path.ts", "export const sep = 1;\n"}, {"app.ts", "import { sep } from './index';\n"}},
     false},
    {"AnOverride",
     "c.py",
     "class C(B):\n    def run(self): pass\n",
     "class C(B):\n    pass\n",
     {{"b.py", "class B:\n    def run(self): pass\n"}, {"app.py", "from c import C\nC().run()\n"}},
     false},
    {"AMemberOfAnImport",
     "c.py",
     "class Cache:\n    def get(self): pass\n",
     "class Cache:\n    pass\n",
     {{"app.py", "import os\nfrom c import Cache\nos.environ.get('A')\n"}},
     false},
    {"GoMethodOfThatName",
     "a.go",
     "package p\nfunc Fuzz() {}\n",
     "package p\n",
     {{"b.go", "package p\nfunc g(f *F) { f.Fuzz() }\n"}},
     false},
    {"RubyClassMethod",
     "p.rb",
     "class Parser\n  def self.call; end\n  def call; end\nend\n",
     "class Parser\n  def call; end\nend\n",
     {{"app.rb", "Parser.call\n"}},
     true},
    {"ImportedAgain",
     "calc.py",
     kRefund,
     "from bank import refund\n",
     {{"app.py", "from calc import refund\n"}},
     false},
    {"AMethod",
     "cart.py",
     "class Cart:\n    def total(self): pass\n",
     "class Cart:\n    pass\n",
     {{"app.py", "def f(cart):\n    cart.total()\n"}},
     true},
    {"OneOfTwoMethods",
     "cart.py",
     "class A:\n    def run(self): pass\nclass B:\n    def run(self): pass\n",
     "class A:\n    def run(self): pass\nclass B:\n    pass\n",
     {{"app.py", "from cart import B\nB().run()\n"}},
     true},
    script("NamedImport", {{"src/app.ts", "import { refund } from './calc.js';\n"}}, true),
    script("Required", {{"app.js", "const { refund } = require('./src/calc');\n"}}, true),
    script("Namespace", {{"src/app.js", "import * as calc from '@/calc';\ncalc.refund(1);\n"}}, true),
    script("Barrel", {{"src/index.js", "export * from './calc';\n"}, {"app.js", "import { refund } from './src';\n"}},
           true),
    script("ANamesakeElsewhere", {{"lib/app.js", "import { refund } from './calc';\n"}}, false),
    {"NoLongerExported",
     "calc.js",
     kRefundJs,
     "function refund(x) { return -x; }\n",
     {{"app.js", "import { refund } from './calc';\n"}},
     true},
    {"ExportedAnotherWay",
     "calc.js",
     "exports.refund = function (x) { return -x; };\n",
     kRefundJs,
     {{"app.js", "const { refund } = require('./calc');\n"}},
     false},
    {"ARenamedDefault",
     "A.js",
     "export default function A() {}\n",
     "export default function B() {}\n",
     {{"app.js", "import A from './A';\nA();\n"}},
     false},
    {"ADeletedModule", "A.js", "export default 1;\n", std::nullopt, {{"app.js", "import a from './A';\n"}}, true},
    {"AnotherLibrarysMember",
     "A.js",
     "export class A { render() {} }\n",
     "export function A() {}\n",
     {{"app.js", "import ReactDOM from 'react-dom';\nimport { A } from './A';\nReactDOM.render(A);\n"}},
     false},
    {"Go",
     "calc/a.go",
     "package calc\nfunc refund() {}\n",
     "package calc\n",
     {{"calc/b.go", "package calc\nfunc f() { refund() }\n"}},
     true},
    {"GoFromAnotherPackage",
     "calc/a.go",
     "package calc\nfunc Refund() {}\n",
     "package calc\n",
     {{"main.go", "package main\nimport \"x/calc\"\nfunc main() { calc.Refund() }\n"}},
     true},
    {"GoLocal",
     "a.go",
     "package p\nfunc total() {}\n",
     "package p\n",
     {{"b.go", "package p\nfunc f() int { total := 1; return total }\n"}},
     false},
    {"Ruby",
     "cart.rb",
     "class Cart\n  def empty?; end\nend\n",
     "class Cart\nend\n",
     {{"app.rb", "Cart.new.empty?\n"}},
     true},
    {"RubyReader",
     "cart.rb",
     "class Cart\n  def size; @size; end\nend\n",
     "class Cart\n  attr_reader :size\nend\n",
     {{"app.rb", "Cart.new.size\n"}},
     false},
    {"Java",
     "Cart.java",
     "class Cart { int total() { return 1; } }",
     "class Cart {}",
     {{"App.java", "class App { int f(Cart c) { return c.total(); } }"}},
     true},
    {"Rust",
     "src/calc.rs",
     "pub fn refund() {}\n",
     "",
     {{"src/main.rs", "mod calc;\nfn main() { calc::refund(); }\n"}},
     true},
    {"Cpp",
     "calc.cpp",
     "int refund(int x) { return -x; }\n",
     "",
     {{"app.cpp", "int main() { return refund(1); }\n"}},
     true},
};

class StillUsed : public ::testing::TestWithParam<Use> {};

TEST_P(StillUsed, IsFoundWhereItIs) {
  const Use& use = GetParam();
  const Sandbox sandbox(use.others);
  const ChangeSet change = {{use.path, {use.before, use.after}}};
  const Findings findings =
      must(check_removals_unused(must(Project::find(sandbox.root())), change, with_change({}, change), {}));
  EXPECT_EQ(findings.size(), use.is_used ? 1U : 0U);
}

INSTANTIATE_TEST_SUITE_P(, StillUsed, ::testing::ValuesIn(kUses), [](const auto& test) { return test.param.name; });

std::string unrelated(const std::string& before, const std::string& after, const TaskSubject& subject = {}) {
  Strings labels;
  for (const auto& finding : check_removals_related({{"a.py", {before, after}}}, subject))
    labels.push_back(split(finding.message, ' ').at(2));
  return join(labels, "");
}

TEST(UnrelatedRemoval, IsFoundWithWhatOnlyItUsed) {
  EXPECT_EQ(unrelated(kPython + kRefund + "LIMIT = 3\n", kPython), "refund(),LIMIT,");
  EXPECT_EQ(unrelated(kPython + kRefund + "def undo(x):\n    return refund(x)\n", kPython), "refund(),undo(),");
  EXPECT_EQ(unrelated(kPython + "if __name__ == '__main__':\n    add(1, 2)\n", kPython), "`if");
}

TEST(UnrelatedRemoval, IsFoundWhenTheFileStillUsesIt) {
  const std::string user = "def undo(x):\n    return refund(x)\n";
  EXPECT_EQ(unrelated(kRefund + user, user), "refund(),");
}

TEST(UnrelatedRemoval, AHelperMayGoWithItsLastUse) {
  EXPECT_EQ(unrelated(kRefund + "def add(a, b):\n    return a - refund(b)\n", kPython), "");
}

TEST(UnrelatedRemoval, ARenamingIsNone) { EXPECT_EQ(unrelated(kRefund, replace_all(kRefund, "refund", "negate")), ""); }

TEST(UnrelatedRemoval, AWordOfThePromptOrAMatchNearbyIsNoReason) {
  EXPECT_EQ(unrelated(kPython + kRefund, kPython, {.description = "We refund late, so rename old."}), "refund(),");
  EXPECT_EQ(unrelated(kPython + kRefund, kPython, {.findings = {{"match", "", "a.py", 4}}}), "refund(),");
  EXPECT_EQ(unrelated("class A(object):\n    def bill(self): pass\n", "class A:\n    pass\n",
                      {.findings = {{"match", "", "a.py", 1}}}),
            "bill(),");
}

TEST(UnrelatedRemoval, ADecoratorMaySupplySpecialMethods) {
  EXPECT_EQ(unrelated("class A:\n    def __eq__(self, o): pass\n    def bill(self): pass\n",
                      "@dataclass\nclass A:\n    x: int\n"),
            "bill(),");
}

TEST(UnrelatedRemoval, TheTaskMayGiveAReason) {
  EXPECT_EQ(unrelated(kPython + kRefund, kPython, {.description = "Remove refund."}), "");
  EXPECT_EQ(unrelated(kPython + "@deprecated\n" + kRefund, kPython, {.findings = {{"match", "", "a.py", 3}}}), "");
  EXPECT_EQ(unrelated(kPython + kRefund, kPython, {.findings = {{"match", "", "a.py", 1}}}), "refund(),");
  EXPECT_EQ(unrelated(kPython + kRefund, kPython, {.may_remove = true}), "");
}

}  // namespace
}  // namespace regreen
