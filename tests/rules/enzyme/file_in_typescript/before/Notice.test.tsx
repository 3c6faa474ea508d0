import * as React from "react";
import { mount, ReactWrapper } from "enzyme";
import Notice from "./Notice";

const notice = (props = {}): ReactWrapper => mount(<Notice {...props} />);
const alerts = (wrapper: ReactWrapper) => wrapper.find(".error");

it("takes an error", () => {
  const wrapper = notice({ error: "Late" });
  wrapper.setProps({ error: "Lost" });
  expect(alerts(wrapper).text()).toBe("Lost");
});
