// What the two plugins recommend, for tests that regreen has migrated.
"use strict";

const parser = require("@typescript-eslint/parser");
const jestDom = require("eslint-plugin-jest-dom");
const testingLibrary = require("eslint-plugin-testing-library");

module.exports = [
  { files: ["**/*.{js,jsx,ts,tsx}"], languageOptions: { parser, parserOptions: { ecmaFeatures: { jsx: true } } } },
  testingLibrary.configs["flat/react"],
  jestDom.configs["flat/recommended"],
];
