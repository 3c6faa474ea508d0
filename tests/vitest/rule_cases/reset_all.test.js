it("fails: the implementation after resetAllMocks", () => {
  const one = jest.fn(() => 1);
  jest.resetAllMocks();
  expect(one()).toBe(1);
});

it("passes: a spy does not reach the real method after resetAllMocks", () => {
  const client = { send: () => "sent" };
  jest.spyOn(client, "send");
  jest.resetAllMocks();
  expect(client.send()).toBeUndefined();
  jest.restoreAllMocks();
  expect(client.send()).toBe("sent");
});
