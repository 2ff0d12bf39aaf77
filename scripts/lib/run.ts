import type { SpawnSyncOptions } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import spawn from "cross-spawn";
import which from "which";

export const root = path.resolve(__dirname, "..", "..");
export const project: { version: string; description: string; license: string; engines: object; config: { npmName: string } } =
  JSON.parse(readFileSync(path.join(root, "package.json"), "utf8"));
export const { version } = project;
export const exe = process.platform === "win32" ? ".exe" : "";

/** A failure that the person can mend. It is shown without a stack. */
export class Advice extends Error {}

export function onPath(...names: string[]): string | undefined {
  return names.map((name) => which.sync(name, { nothrow: true })).find((found) => found !== null) ?? undefined;
}

/** Runs a program with no shell, in the repository's root unless told otherwise, and returns its output if that is piped. */
export function run(program: string, args: string[], options: SpawnSyncOptions = {}): string {
  const result = spawn.sync(program, args, { cwd: root, stdio: "inherit", maxBuffer: 1 << 28, ...options });
  if (result.error || result.status !== 0) {
    const cause = result.error?.message ?? `exit code ${result.status ?? result.signal}`;
    throw new Advice(`${[program, ...args].join(" ")} failed (${cause})\n${result.stdout ?? ""}${result.stderr ?? ""}`.trim());
  }
  return result.stdout?.toString() ?? "";
}

export function capture(program: string, args: string[], options: SpawnSyncOptions = {}): string {
  return run(program, args, { stdio: "pipe", ...options });
}

export function writeFiles(folder: string, files: Record<string, string>): void {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), text);
  }
}

export function step(title: string): void {
  console.log(`\n== ${title}`);
}

export function main(script: () => Promise<void>): void {
  script().catch((error: unknown) => {
    console.error(error instanceof Advice ? `\n${error.message}` : error);
    process.exit(1);
  });
}
