import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { onTestFinished } from "vitest";
import { binaryPath } from "../../lib/build";
import { Scratch } from "../../lib/scratch";

/** Somebody with a home and a clone of their own, for one test. */
export function person() {
  const scratch = new Scratch();
  onTestFinished(() => scratch.remove());
  const folder = scratch.demo();
  const options = { cwd: folder, env: scratch.env };
  return {
    scratch,
    folder,
    freshet: (...args) => scratch.freshet(folder, ...args),
    join: (url, token, ...flags) => scratch.join(folder, url, token, ...flags),
    /** Runs beside the test, and returns a refusal like any other result. */
    attempt: async (...args) =>
      JSON.parse((await promisify(execFile)(binaryPath, ["--json", ...args], options).catch((error) => error)).stdout),
  };
}

export async function started(server) {
  onTestFinished(() => server.stop());
  return server.start();
}
