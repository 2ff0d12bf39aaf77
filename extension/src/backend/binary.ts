import { execFile } from "node:child_process";
import { chmod } from "node:fs/promises";
import * as path from "node:path";
import { promisify } from "node:util";

export interface Binary {
  path: string;
  version: string;
}

/** A program that is missing, does not run, or is not Freshet. */
export class BinaryError extends Error {
  constructor(
    readonly binaryPath: string,
    readonly fromSetting: boolean,
    cause: string,
  ) {
    super(cause);
  }
}

/** Runs one command line, and returns its JSON. A refusal throws, with its advice. */
export async function runCommandLine<Result>(program: string, args: string[]): Promise<Result> {
  const { stdout } = await promisify(execFile)(program, ["--json", ...args]).catch((error: Error & { stdout?: string }) => {
    if (!error.stdout) throw error;
    return { stdout: error.stdout };
  });
  const result: Result & { ok: boolean; error: { message: string } } = JSON.parse(stdout);
  if (!result.ok) throw new Error(result.error.message);
  return result;
}

/** Finds the program, the setting before the bundled one, and proves that it runs. */
export async function findBinary(extensionPath: string, setting: string): Promise<Binary> {
  const bundled = path.join(extensionPath, "bin", process.platform === "win32" ? "freshet.exe" : "freshet");
  const chosen = setting.trim() || bundled;
  const fail = (cause: string): never => {
    throw new BinaryError(chosen, chosen !== bundled, cause);
  };
  if (chosen === bundled) {
    // Some installers drop the executable bit. If this fails, the run below says why.
    await chmod(bundled, 0o755).catch(() => undefined);
  }
  const { stdout } = await promisify(execFile)(chosen, ["--version"], { timeout: 15_000 }).catch((error: NodeJS.ErrnoException) =>
    fail(error.code === "ENOENT" ? "there is no such file" : error.message),
  );
  const version = /^freshet (\S+)/.exec(stdout)?.[1] ?? fail("it is some other program");
  return { path: chosen, version };
}
