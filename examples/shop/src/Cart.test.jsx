import React from "react";
import { mount, shallow } from "enzyme";
import Cart from "./Cart";

describe("Cart", () => {
  it("lists the items in order", () => {
    const wrapper = shallow(<Cart items={["Tea", "Jam"]} />);
    expect(wrapper.find("li").map((item) => item.text())).toEqual(["Tea", "Jam"]);
  });

  it("cannot check out when empty", () => {
    const wrapper = shallow(<Cart items={[]} />);
    expect(wrapper.find(".checkout").prop("disabled")).toBe(true);
  });

  it("checks out with the coupon", () => {
    const onCheckout = jest.fn();
    const wrapper = mount(<Cart items={["Tea"]} onCheckout={onCheckout} />);
    wrapper.find(".coupon").simulate("change", { target: { value: "SPRING" } });
    wrapper.find(".checkout").simulate("click");
    expect(onCheckout).toHaveBeenCalledWith("SPRING");
  });

  it("shows an error only when given one", () => {
    const wrapper = mount(<Cart items={[]} />);
    expect(wrapper.find(".error").exists()).toBe(false);
    wrapper.setProps({ error: "Declined" });
    expect(wrapper.find(".error").text()).toBe("Declined");
  });
});
