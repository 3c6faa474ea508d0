import * as os from "os";
import { run } from "./lib/app";
import { host } from "./lib/host";
import * as source from "./lib/source";

it("passes: an assignment to an export", () => {
  source.read = jest.fn(() => "assigned");
  expect(run()[0]).toBe("assigned");
  expect(source.read).toHaveBeenCalledTimes(1);
});

it("passes: a spy on a package's export", () => {
  const spy = jest.spyOn(os, "hostname").mockReturnValue("spied");
  expect(os.hostname()).toBe("spied");
  spy.mockRestore();
  expect(host()).not.toBe("spied");
});
