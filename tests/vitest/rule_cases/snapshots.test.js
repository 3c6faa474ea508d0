const boom = () => {
  throw new Error("boom");
};

describe("stored", () => {
  it("passes: a `value`", () => {
    expect({ a: [1] }).toMatchSnapshot();
    expect("b").toMatchSnapshot("hint");
  });
  it("passes: an error", () => expect(boom).toThrowErrorMatchingSnapshot());
  it("fails: another value", () => expect(2).toMatchSnapshot());
});

it("passes: an inline error", () => expect(boom).toThrowErrorMatchingInlineSnapshot(`"boom"`));
it("fails: another inline error", () => expect(boom).toThrowErrorMatchingInlineSnapshot(`"bang"`));
it("passes: a mock", () => expect(jest.fn()).toMatchInlineSnapshot(`[MockFunction]`));
