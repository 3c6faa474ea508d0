const teardown = jest.fn();
const load = () => new Promise((resolve) => setTimeout(resolve, 5)).then(() => (isLoaded = true) && teardown);
let isLoaded = false;

function setUp() {
  return teardown;
}

beforeEach(() => teardown.mockName("teardown"));
beforeEach(() => load());
beforeEach(setUp);
beforeEach(() => {
  if (teardown) return teardown;
  throw new Error("not reached");
});

it("passes: a hook's promise is awaited", () => expect(isLoaded).toBe(true));
it("passes: a hook's result is not called", () => expect(teardown).not.toHaveBeenCalled());

xit("skips: xit", () => {});
xdescribe("skipped", () => it("skips: xdescribe", () => {}));
it.failing("passes: a test that must fail", () => expect(1).toBe(2));
it.failing("fails: a test that must fail", () => {});
it("fails: fail()", () => fail("no"));
