#!/usr/bin/env node
// Runs the binary for this machine, from those that the package carries.
"use strict";
const fs = require("node:fs");
const path = require("node:path");

const windows = process.platform === "win32";
const platform = `${process.platform}-${process.arch}`;
const binaries = path.join(__dirname, "bin");
const binary = path.join(binaries, platform, windows ? "assay.exe" : "assay");
const args = process.argv.slice(2);

/**
 * Exits with 2, because 1 means a failed gate.
 * @param {string} message
 */
function fail(message) {
  console.error(`assay: ${message}`);
  process.exit(2);
}

/** @param {unknown} error */
function cannotStart(error) {
  fail(`cannot start ${binary}; install the package again, on a disk that lets programs run\n${String(error)}`);
}

function runAsChild() {
  const child = require("node:child_process").spawn(binary, args, { stdio: "inherit" });
  /** @type {NodeJS.Signals[]} */
  const signals = windows ? ["SIGINT", "SIGBREAK"] : ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];
  for (const signal of signals) {
    // On Windows the console tells the child itself, and kill would end it before it had saved its work.
    process.on(signal, () => windows || child.kill(signal));
  }
  child.on("error", cannotStart);
  child.on("exit", (code, signal) => {
    if (signal) {
      process.exitCode = 128 + require("node:os").constants.signals[signal]; // for those that Node ignores
      process.removeAllListeners(signal);
      process.kill(process.pid, signal);
    } else {
      process.exitCode = code ?? 2;
    }
  });
}

if (!fs.existsSync(binary)) {
  fail(
    `this package has no binary for ${platform}, only for ${fs.readdirSync(binaries).join(", ")}; ` +
      "build one from Assay's source with: go install ./cmd/assay",
  );
}
try {
  fs.accessSync(binary, fs.constants.X_OK); // a failed execve aborts Node
  if (process.execve && !windows) {
    process.execve(binary, [binary, ...args], process.env); // from Node 22.15, the binary takes over this process
  } else {
    runAsChild();
  }
} catch (error) {
  cannotStart(error);
}
