export const load = jest.fn(() => "mocked");
