import { shallow } from "enzyme";

export function shallowUntil(element, target, { options }) {
  let wrapper = shallow(element, options);
  while (!wrapper.is(target)) wrapper = wrapper.dive();
  return wrapper.dive();
}
