import React from "react";
import { render, screen } from "@testing-library/react";
import "@testing-library/jest-dom";
import Panel from "./Panel";

/** As `render`, with a `setProps` that keeps the other props. */
function renderComponent(element, options) {
  const view = render(element, options);
  let current = element;
  const setProps = (props) => {
    current = React.cloneElement(current, props);
    view.rerender(current);
  };
  return { ...view, setProps };
}

const panel = (props) => renderComponent(<Panel {...props} />);

it("opens", () => {
  const view = panel({ open: false });
  view.setProps({ open: true });
  expect(screen.getByText("Body", { selector: "p" })).toBeInTheDocument();
});
