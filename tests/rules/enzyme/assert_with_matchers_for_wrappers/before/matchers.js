// The three matchers of jest-enzyme that the test uses.
const passIf = (pass) => ({ pass, message: () => "" });

expect.extend({
  toHaveClassName: (wrapper, name) => passIf(wrapper.hasClass(name)),
  toHaveProp: (wrapper, name, value) => passIf(wrapper.prop(name) === value),
  toExist: (wrapper) => passIf(wrapper.exists()),
});
