const assert = require("node:assert");
const test = require("node:test");
const { ordinal } = require("./ordinal");

for (const expected of ["12th", "13th", "22nd", "43rd", "100th", "101st", "111th", "1012th"]) {
  test(expected, () => {
    assert.strictEqual(ordinal(parseInt(expected, 10)), expected);
  });
}
