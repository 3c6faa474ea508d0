import greet from "./lib/greet";
import "./lib/host";

jest.mock("./lib/greet", () => Object.assign(() => "mocked", { loudly: () => "MOCKED" }));
jest.mock("./lib/host", () => {});

it("passes: a function with properties", () => expect([greet(), greet.loudly()]).toEqual(["mocked", "MOCKED"]));
