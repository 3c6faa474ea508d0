let isReady = false;

beforeEach((done) => {
  isReady = false;
  setTimeout(() => {
    isReady = true;
    done();
  }, 5);
});

it("passes: a hook's done is awaited", () => expect(isReady).toBe(true));

it("passes: done is called late", (done) => {
  setTimeout(done, 5);
});

it("fails: done is never called", (done) => {}, 100);

it("fails: done gets an error", function (done) {
  setTimeout(() => done(new Error("late")), 5);
});

it("fails: an assertion comes late", (done) => {
  new Promise((resolve) => setTimeout(resolve, 5)).then(() => expect(1).toBe(2)).then(done, done);
});

it("fails: an assertion comes after done", (done) => {
  done();
  expect(1).toBe(2);
});

it("fails: done.fail", (done) => {
  setTimeout(() => done.fail("late"), 5);
}, 100);

function late(finish) {
  setTimeout(() => finish(new Error("late")), 5);
}
it("fails: a named function takes done", late);

it.each([[1, 2]])("fails: a row and done", (a, b, finish) => {
  setTimeout(() => finish(a + b === 3 && new Error("late")), 5);
});

it.each([[1, 2]])("passes: a row without done", (a, b) => expect(a + b).toBe(3));

describe("a failing hook", () => {
  beforeEach((done) => {
    setTimeout(() => done(new Error("late")), 5);
  });
  it("fails: a hook's done gets an error", () => {});
});
