// NODE_OPTIONS loads this into every Node process. It attaches a probe to whichever runner the process turns out to be.
"use strict";

const { isMainThread } = require("node:worker_threads");
const { Report } = require("./report.cjs");

if (isMainThread && Report.wanted()) {
  const script = process.argv[1] ?? "";
  if (/\/(\.bin\/vitest|vitest\/vitest\.mjs)$/.test(script)) {
    require("./vitest.cjs").attach();
  } else if (process.env.NODE_TEST_CONTEXT) {
    require("./node_test.cjs").attachToTestFile(script);
  } else {
    require("./jest.cjs").attach();
    // Watching for tests slows every promise down, which package managers and compilers are spared.
    if (!/\/(node_modules|bin)\//.test(script)) require("./node_test.cjs").attachToScript(script);
  }
}
