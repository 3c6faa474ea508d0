import React from "react";
import { screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import Panel from "./Panel";
import { renderComponent } from "./componentHelpers";

const panel = (props) => renderComponent(<Panel {...props} />);

it("opens", () => {
  const view = panel({ open: false });
  view.setProps({ open: true });
  expect(screen.getByText("Body", { selector: "p" })).toBeInTheDocument();
});
