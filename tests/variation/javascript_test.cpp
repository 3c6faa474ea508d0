#include "variation/varied_project.h"

namespace regreen {
namespace {

const std::string kJavaScriptShop = R"(
function number(text) {
  if (!/^\d+$/.test(text)) throw new RangeError(`not a number: ${text}`);
  return Number(text);
}
class Cart {
  constructor(prices) { this.prices = prices; this._note = Math.random(); }
  add(price) { return this.prices.push(price); }
  total({ off }) { return this.prices.reduce((a, b) => a + b) - off; }
}
async function later(n) { await null; if (n === 3) throw new Error("three"); return { n }; }
function countdown(n) { while (n !== 0) n--; return "done"; }
function save(really) { if (really) writeFileSync("saved", ""); return really; }
)";

const std::string kJavaScriptTests = R"(
test("shop", async () => {
  for (const [text, value] of [["12", 12]]) assert.equal(number(text), value);
  const cart = new Cart([1250]);
  assert.equal(cart.add(399), 2);
  assert.equal((await later(2)).n, 2);
  assert.equal(countdown(0), "done");
  assert.equal(save(false), false);
  assert.equal(path.join("a", "b"), "a/b");
  assert.equal(cart.total({ off: 49 }), 1600);
});
)";

const std::string kShopExports = "{ number, Cart, later, countdown, save }";
const NameSet kJavaScriptNames = {"number", "Cart", "add", "total", "later", "countdown", "save", "join", "test"};

FileTexts commonjs_project(const std::string& preamble) {
  return {
      {"package.json", "{}"},
      {"shop.js", "const { writeFileSync } = require('fs');" + kJavaScriptShop + "module.exports = " + kShopExports},
      {"shop.test.js", preamble + "const assert = require('assert');\nconst path = require('path');\nconst " +
                           kShopExports + " = require('./shop');" + kJavaScriptTests}};
}

void expect_javascript_calls(VariedProject& project, const std::string& code_file) {
  EXPECT_THAT(project.recorded(), ElementsAre("number(\"12\") -> 12", "new Cart([1250]) -> Cart {prices: [1250]}",
                                              "cart.add(399) -> 2", "later(2) -> {n: 2}", "countdown(0) -> \"done\"",
                                              "save(false) -> false", "cart.total({off: 49}) -> 1600"));
  project.vary(16);
  const Strings results = project.run();
  EXPECT_THAT(results, IsSupersetOf({"number(\"12x\") -> RangeError: not a number: 12x", "cart.add(398) -> 2",
                                     "later(3) -> Error: three", "countdown(1) -> \"done\"",
                                     "cart.total({off: 49}) -> 1600", "cart.total({off: 50}) -> 1599"}));
  EXPECT_THAT(results, AllOf(Not(Contains(HasSubstr("countdown(-1)"))), Not(Contains(HasSubstr("save(true)")))));
  EXPECT_FALSE(project.read("saved"));
  EXPECT_THAT(project.run(code_file, "throw new RangeError", "return null; void "),
              Contains("number(\"12x\") -> null"));
}

TEST(VariedJavaScript, Jest) {
  VariedProject project(commonjs_project(""), "node_modules/.bin/jest", "shop.test.js", kJavaScriptNames);
  expect_javascript_calls(project, "shop.js");
  EXPECT_TRUE(project.workspace().has_persistent_process());
}

TEST(VariedJavaScript, NodeTest) {
  VariedProject project(commonjs_project("const { test } = require('node:test');\n"), "node --test", "shop.test.js",
                        kJavaScriptNames);
  expect_javascript_calls(project, "shop.js");
}

TEST(VariedJavaScript, Mocha) {
  VariedProject project(commonjs_project("const test = it;\n"), "node_modules/.bin/mocha shop.test.js", "shop.test.js",
                        kJavaScriptNames);
  expect_javascript_calls(project, "shop.js");
}

TEST(VariedJavaScript, Tape) {
  VariedProject project(commonjs_project("const test = require('tape');\n"), "node shop.test.js", "shop.test.js",
                        kJavaScriptNames);
  expect_javascript_calls(project, "shop.js");
}

TEST(VariedJavaScript, AnObjectThatIsPassedTwiceChangesInOnePlace) {
  VariedProject project({{"gap.js", "exports.gap = (a, b) => a.n - b.n;"},
                         {"gap.test.js",
                          "const { gap } = require('./gap');\nconst one = { n: 1 };\n"
                          "require('node:test').test('gap', () => void gap(one, one));"}},
                        "node --test", "gap.test.js", {"gap"});
  project.vary(1);
  EXPECT_THAT(project.run(), ElementsAre("gap({n: 1}, {n: 1}) -> 0", "gap({n: 2}, {n: 1}) -> 1"));
}

TEST(VariedJavaScript, VitestWithTypeScript) {
  VariedProject project(
      {{"package.json", R"({"type": "module"})"},
       {"shop.ts", "import { writeFileSync } from 'fs';" + kJavaScriptShop + "export " + kShopExports},
       {"shop.test.ts", "import { assert, test } from 'vitest';\nimport * as path from 'node:path';\nimport " +
                            kShopExports + " from './shop';" + kJavaScriptTests}},
      "node_modules/.bin/vitest --no-cache", "shop.test.ts", kJavaScriptNames);
  expect_javascript_calls(project, "shop.ts");
}

}  // namespace
}  // namespace regreen
