import React from "react";
import { mount } from "enzyme";
import Save from "./Save";

it("saves", () => {
  const onSave = jest.fn();
  mount(<Save onSave={onSave} />)
    .find("button")
    .prop("onClick")();
  expect(onSave).toHaveBeenCalledTimes(1);
});
