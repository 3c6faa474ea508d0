const assert = require("node:assert");
const test = require("node:test");
const { ordinal } = require("./ordinal");

test("the first few", () => {
  assert.deepStrictEqual([1, 2, 3, 4].map((number) => ordinal(number)), ["1st", "2nd", "3rd", "4th"]);
});

test("eleven", () => {
  assert.strictEqual(ordinal(11), "11th");
});

test("twenty-one", () => {
  assert.strictEqual(ordinal(21), "21st");
});
