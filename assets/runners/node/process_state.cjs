// What tests can leave behind in a process that outlives them, and that a later run must not inherit.
"use strict";

const { setTimeout: sleep } = require("node:timers/promises");

/** Jest gives tests these modules themselves, and no copies. */
const SHARED_MODULES = ["child_process", "crypto", "dns", "fs", "fs/promises", "http", "https", "net", "os", "path"];
const CLOSING_MILLISECONDS = 100;

/** Servers, sockets, child processes and unfinished reads. */
const countHandles = () => /** @type {any} */ (process).getActiveResourcesInfo?.().filter(isHandle).length ?? 0;

/** @param {string} type */
const isHandle = (type) => type !== "Timeout" && type !== "Immediate";

class ProcessState {
  #folder = process.cwd();
  #handles;
  /** @type {(() => void)[]} */
  #cancellations = [];
  #properties = SHARED_MODULES.flatMap((name) => {
    const module = require(`node:${name}`);
    return Object.entries(Object.getOwnPropertyDescriptors(module))
      .filter(([, { value }]) => typeof value === "function")
      .map(([key, descriptor]) => ({ module, key, descriptor }));
  });

  constructor() {
    void [process.stdin, process.stdout, process.stderr]; // each is opened when first used
    this.#handles = countHandles();
  }

  /** jsdom ends its own timers, but Jest's Node environment hands out the real ones. @param {any} sandbox */
  trackTimers(sandbox) {
    /** @type {[string, Function, Function][]} */
    const timers = [
      ["setTimeout", setTimeout, clearTimeout],
      ["setInterval", setInterval, clearInterval],
      ["setImmediate", setImmediate, clearImmediate],
    ];
    for (const [name, start, cancel] of timers) {
      if (sandbox[name] !== start) continue;
      const tracked = (/** @type {unknown[]} */ ...parameters) => {
        const timer = start(...parameters);
        this.#cancellations.push(() => cancel(timer));
        return timer;
      };
      sandbox[name] = Object.defineProperties(tracked, Object.getOwnPropertyDescriptors(Object(start)));
    }
  }

  restore() {
    for (const cancel of this.#cancellations.splice(0)) cancel();
    for (const { module, key, descriptor } of this.#properties) {
      if (module[key] !== descriptor.value) Reflect.defineProperty(module, key, descriptor);
    }
    process.chdir(this.#folder);
  }

  async hasOpenHandles() {
    for (let waited = 0; waited < CLOSING_MILLISECONDS && countHandles() > this.#handles; waited += 5) await sleep(5);
    return countHandles() > this.#handles;
  }
}

module.exports = { ProcessState };
