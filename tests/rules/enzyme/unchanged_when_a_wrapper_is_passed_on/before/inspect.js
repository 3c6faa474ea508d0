export const textOf = (wrapper) => wrapper.text();
