const assert = require("node:assert");
const test = require("node:test");
const { loadProfile } = require("./profile");

const pause = () => new Promise((resolve) => setImmediate(resolve));
const failing = (message) => () => Promise.reject(new Error(message));

function fakeApi(overrides) {
  const log = [];
  return {
    log,
    async user() {
      await pause();
      log.push("user arrived");
      return "Ida";
    },
    async posts() {
      log.push("posts requested");
      return ["Hello", "Again"];
    },
    async render(user, posts) {
      await pause();
      log.push("rendered");
      return `${user} (${posts.length})`;
    },
    close: () => log.push("closed"),
    ...overrides,
  };
}

test("renders the user with the posts", async () => {
  assert.strictEqual(await loadProfile(fakeApi(), 7), "Ida (2)");
});

test("asks for both at once, and closes last", async () => {
  const api = fakeApi();
  await loadProfile(api, 7);
  assert.deepStrictEqual(api.log, ["posts requested", "user arrived", "rendered", "closed"]);
});

test("does without the posts", async () => {
  assert.strictEqual(await loadProfile(fakeApi({ posts: failing("timeout") }), 7), "Ida (0)");
});

test("reports a missing user, and closes", async () => {
  const api = fakeApi({ user: failing("not found") });
  assert.strictEqual(await loadProfile(api, 7), "No such user");
  assert.strictEqual(api.log.at(-1), "closed");
});

test("lets an error in rendering through", async () => {
  await assert.rejects(loadProfile(fakeApi({ render: failing("bad template") }), 7), /bad template/);
});
