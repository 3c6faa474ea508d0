import { load } from "js-yaml";
import { run } from "./lib/app";

const LEVEL = "mocked";
const mockRead = jest.fn(() => "mocked");

jest.mock("./lib/source", () => ({ ...jest.requireActual("./lib/source"), read: () => mockRead() }));
jest.mock("./lib/greet", () => () => "mocked");
jest.mock("./lib/settings", () => {
  return { level: LEVEL };
});
jest.mock("./lib/client", () => jest.fn().mockImplementation(() => ({ id: "mocked" })));

it("passes: factories", () => expect(run()).toEqual(["mocked", "other", "mocked", "mocked", "mocked"]));
it("passes: a root mock", () => expect(load("a: 1")).toBe("mocked"));
it("passes: requireMock", () => expect(jest.requireMock("./lib/greet")()).toBe("mocked"));

it("fails: a required module is the mock", () => {
  require("./lib/source").read();
  expect(mockRead).not.toHaveBeenCalled();
});

const greetings = () => [require("./lib/greet")(), jest.requireActual("./lib/greet").default()];
it("passes: loading in a function that cannot wait", () => expect(greetings()).toEqual(["mocked", "real"]));

it("passes: a constructor's return value", () => {
  const Observer = jest.fn().mockReturnValue({ id: 1 });
  expect(new Observer().id).toBe(1);
  expect(new Observer()).toBe(new Observer());
});
