import * as React from "react";
import { screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import Notice from "./Notice";
import { renderComponent } from "./componentHelpers";

const notice = (props = {}) => renderComponent(<Notice {...props} />);
const alerts = () => screen.getByRole("alert");

it("takes an error", () => {
  const view = notice({ error: "Late" });
  view.setProps({ error: "Lost" });
  expect(alerts()).toHaveTextContent(/^Lost$/);
});
