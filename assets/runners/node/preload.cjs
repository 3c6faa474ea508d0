// NODE_OPTIONS loads this into every Node process. It attaches a probe to whichever runner the process turns out to be.
"use strict";

const { join } = require("node:path");
const { isMainThread } = require("node:worker_threads");
const { Report } = require("./report.cjs");

const script = process.argv[1] ?? "";
const { REGREEN_COVERAGE_REPORT, REGREEN_JEST_PID, REGREEN_MOCHA_PID, REGREEN_MOCHA_REPORT } = process.env;

require("./calls.cjs").attach();

// A runner's worker, or a process or thread that a test started.
if (REGREEN_COVERAGE_REPORT) require("./coverage.cjs").startCoverage()?.reportTo(REGREEN_COVERAGE_REPORT);

const isJestWorker = isMainThread
  ? REGREEN_JEST_PID === String(process.ppid) && script.includes("/jest-worker/")
  : REGREEN_JEST_PID === String(process.pid);
if (isJestWorker) require("./jest_file.cjs").attach();

const isMochaWorker = REGREEN_MOCHA_PID === String(process.ppid) && /\/lib\/nodejs\/worker\.c?js$/.test(script);
if (isMainThread && isMochaWorker) require("./mocha.cjs").attachToWorker(String(REGREEN_MOCHA_REPORT));

if (isMainThread && Report.wanted()) {
  // The shim took itself off PATH to start this process, and is needed again for the scripts that this one starts.
  const shim = join(__dirname, "../shims/node");
  if (process.env.PATH && !process.env.PATH.startsWith(`${shim}:`)) process.env.PATH = `${shim}:${process.env.PATH}`;

  if (/\/(\.bin\/vitest|vitest\/vitest\.mjs)$/.test(script)) {
    require("./vitest.cjs").attach();
  } else if (/\/(\.bin\/(c8|nyc)|bin\/(c8|nyc)\.js)$/.test(script)) {
    require("./coverage_tools.cjs").attach(script);
  } else if (process.env.NODE_TEST_CONTEXT) {
    require("./node_test.cjs").attachToTestFile(script);
  } else {
    require("./jest.cjs").attach();
    require("./mocha.cjs").attach();
    require("./tape.cjs").attach(/\/\.?bin\/tape$/.test(script));
    const service = process.env.REGREEN_JEST_SERVICE ?? (process.env.REGREEN_SERVER && "./jest_service.cjs");
    if (service) require("./jest_server.cjs").attach(require(service));
    // Watching for tests slows every promise down, which package managers and compilers are spared.
    if (!/\/(node_modules|bin)\//.test(script)) require("./node_test.cjs").attachToScript(script);
  }
}
