#!/usr/bin/env node
import { spawn } from "node:child_process";
import { constants } from "node:os";
import { delimiter } from "node:path";

/** The build writes this in. */
declare const NPM_NAME: string;

/** npm installs only the package for this platform, of the launcher's optional dependencies. */
function findProgram(): string {
  const name = `${NPM_NAME}-${process.platform}-${process.arch}`;
  try {
    return require.resolve(`${name}/freshet${process.platform === "win32" ? ".exe" : ""}`);
  } catch {
    console.error(
      `freshet: The package ${name} is not installed. Install ${NPM_NAME} again without --omit=optional, ` +
        "or if there is no package for this platform (as for Alpine, which lacks glibc), build Freshet from its source.",
    );
    return process.exit(1);
  }
}

// npx adds these folders for one command. An assistant will not have them, so `doctor` must not find Freshet there.
const folders = process.env.PATH?.split(delimiter) ?? [];
process.env.PATH = folders.filter((folder) => !/node_modules[\\/]\.bin$/.test(folder)).join(delimiter);

const child = spawn(findProgram(), process.argv.slice(2), { stdio: "inherit" });
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
  process.on(signal, () => child.kill(signal));
}
child.on("error", (error) => {
  console.error(`freshet: ${error.message}`);
  process.exit(1);
});
// A shell reports the end by a signal in the same way.
child.on("exit", (code, signal) => process.exit(code ?? 128 + (signal ? constants.signals[signal] : 0)));
