const assert = require("node:assert");
const test = require("node:test");
const { last } = require("./last");

test("gives the last item", () => {
  assert.strictEqual(last(["red", "green", "blue"]), "blue");
});

test("gives the only item", () => {
  assert.strictEqual(last([7]), 7);
});
