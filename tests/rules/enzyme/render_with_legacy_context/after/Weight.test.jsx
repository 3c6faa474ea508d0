import React from "react";
import { render } from "@testing-library/react";
import "@testing-library/jest-dom";
import Weight from "./Weight";

const providerOf = (context) => {
  class Provider extends React.Component {
    getChildContext() {
      return context;
    }

    render() {
      return this.props.children;
    }
  }
  const types = Object.keys(context).map((name) => ({ [name]: () => null }));
  return Object.assign(Provider, { childContextTypes: Object.assign({}, ...types) });
};

it("shows its unit", () => {
  const { container } = render(<Weight />, { wrapper: providerOf({ unit: "kg" }) });
  expect(container.querySelector("small")).toHaveTextContent(/^kg$/);
});
