import React from "react";
import { shallow } from "enzyme";
import Order from "./Order";

it("orders what is picked", () => {
  const onOrder = jest.fn();
  const wrapper = shallow(<Order onOrder={onOrder} />);
  wrapper.find("Picker").simulate("pick", "coffee");
  expect(onOrder).toHaveBeenCalledWith({ drink: "coffee" });
});
