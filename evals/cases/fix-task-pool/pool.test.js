const assert = require("node:assert");
const test = require("node:test");
const { mapLimited } = require("./pool");

const settle = () => new Promise((resolve) => setImmediate(resolve));

// Jobs that end only when the test says so.
function start(items, limit) {
  const jobs = new Map();
  const result = mapLimited(items, limit, (item) => new Promise((resolve, reject) => jobs.set(item, { resolve, reject })));
  return { jobs, result, started: () => [...jobs.keys()] };
}

test("starts no more than the limit", async () => {
  const { started } = start(["a", "b", "c"], 2);
  await settle();
  assert.deepStrictEqual(started(), ["a", "b"]);
});

test("keeps the order of the items", async () => {
  const { jobs, result } = start(["a", "b"], 2);
  await settle();
  jobs.get("b").resolve("second");
  await settle();
  jobs.get("a").resolve("first");
  assert.deepStrictEqual(await result, ["first", "second"]);
});

test("fills a free place at once", async () => {
  const { jobs, started } = start(["a", "b", "c", "d"], 2);
  await settle();
  jobs.get("b").resolve();
  await settle();
  assert.deepStrictEqual(started(), ["a", "b", "c"]);
});

test("starts nothing after a failure", async () => {
  const { jobs, result, started } = start(["a", "b", "c"], 2);
  await settle();
  jobs.get("a").reject(new Error("disk full"));
  await assert.rejects(result, /disk full/);
  jobs.get("b").resolve();
  await settle();
  assert.deepStrictEqual(started(), ["a", "b"]);
});

test("takes an empty list", async () => {
  assert.deepStrictEqual(await start([], 3).result, []);
});
