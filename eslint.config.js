"use strict";

const js = require("@eslint/js");
const globals = require("globals");

module.exports = [
  { ignores: ["build/", "build-*/", ".venv/", "evals/cases/", "tests/rules/", "tests/vitest/rule_cases/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: {
      eqeqeq: "error",
      "max-len": ["error", 120],
      "no-unused-vars": ["error", { argsIgnorePattern: "^_" }],
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  { files: ["**/*.js"], languageOptions: { sourceType: "commonjs" } },
  {
    files: ["**/*.ts"],
    languageOptions: { parser: require("@typescript-eslint/parser") },
    // The type checker finds these, and knows the names of types.
    rules: { "no-undef": "off", "no-unused-vars": "off" },
  },
  { files: ["assets/report/*.js"], languageOptions: { sourceType: "module", globals: globals.browser } },
  { files: ["examples/reminders/**/*.js"], languageOptions: { sourceType: "module", globals: globals.jest } },
  {
    files: ["examples/**/*.jsx"],
    languageOptions: {
      globals: { ...globals.browser, ...globals.jest },
      parserOptions: { ecmaFeatures: { jsx: true } },
    },
    // Without React's plugin, a name that only JSX uses looks unused.
    rules: { "no-unused-vars": ["error", { varsIgnorePattern: "^[A-Z]" }] },
  },
];
