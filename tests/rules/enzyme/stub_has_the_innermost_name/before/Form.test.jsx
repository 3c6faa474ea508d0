import React from "react";
import { shallow } from "enzyme";
import Form, { Hint } from "./Form";

it("has a calm hint", () => {
  expect(shallow(<Form hint />).find(Hint).prop("tone")).toBe("calm");
});

it("reports an edit", () => {
  const onEdit = jest.fn();
  const wrapper = shallow(<Form onEdit={onEdit} />);
  wrapper.find("input").simulate("change", { target: { name: "email", value: "a" } });
  expect(onEdit).toHaveBeenCalledWith("email", "a");
});
