const assert = require("node:assert");
const test = require("node:test");
const { parseDuration } = require("./duration");

test("reads one unit", () => assert.strictEqual(parseDuration("90s"), 90));
test("adds hours and minutes", () => assert.strictEqual(parseDuration("1h 30m"), 5400));
test("adds all three units", () => assert.strictEqual(parseDuration("2h 5m 9s"), 7509));
