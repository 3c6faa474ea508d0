import React from "react";
import { mount } from "enzyme";
import { render } from "@testing-library/react";

export const mountFramed = (element) => mount(<main>{element}</main>);

export const renderFramed = (element) => render(<main>{element}</main>);
