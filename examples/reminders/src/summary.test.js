import { summary } from "./summary";

describe("summary", () => {
  it("counts and lists the tasks", () => {
    expect(summary(["taxes", "dentist"])).toMatchSnapshot();
  });
});
