import { send } from "@/mail";
import { remind } from "./remind";

jest.mock("@/mail", () => ({ send: jest.fn() }));

describe("remind", () => {
  it("sends a mail, and then calls back", (done) => {
    remind("ada@example.com", "taxes", 10, (task) => {
      expect(send).toHaveBeenCalledWith("ada@example.com", "Due: taxes");
      expect(task).toBe("taxes");
      done();
    });
  });
});
