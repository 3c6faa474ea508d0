import React from "react";
import { mount } from "enzyme";

export const mountFramed = (element) => mount(<main>{element}</main>);
