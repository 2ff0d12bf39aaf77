import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import * as path from "node:path";
import { binaryPath } from "../lib/build";
import { Advice, capture } from "../lib/run";
import type { Scratch } from "../lib/scratch";
import { duration, median, megabytes, peakMemory, printHeader, printRow, sideBySide } from "./measure";
import { targets, type Verdicts } from "./targets";

/** Times `freshet check` on clones that the caller names. It moves each one's branch back by a commit for a moment. */
export async function benchCheck(scratch: Scratch, verdicts: Verdicts, repositories: string[]): Promise<void> {
  if (repositories.length === 0) throw new Advice("Name the clones to check: npm run bench -- check CLONE...");
  printHeader("Repository", "Commits", "`git log`", "Cold `--since`", "Cold", "Peak memory", "Warm", "`--staged`");
  for (const named of repositories) {
    const cwd = path.resolve(process.env.INIT_CWD ?? ".", named);
    const check = (...flags: string[]): unknown => scratch.freshet(cwd, "check", ...flags);
    const forget = (): void => rmSync(scratch.env.FRESHET_HOME, { recursive: true, force: true });
    const coldCheck =
      (...flags: string[]) =>
      (): void => {
        forget();
        check(...flags);
      };
    const readLog = (): void =>
      assert.equal(
        spawnSync("git", ["log", "--name-status", "--no-renames"], { cwd, env: scratch.env, stdio: "ignore" }).status,
        0,
      );
    const [log = 0, since = 0, cold = 0] = await sideBySide(3, [readLog, coldCheck("--since", "HEAD^"), coldCheck()]);
    forget();
    // A finding sets the exit code, which is no failure here.
    const peak = peakMemory("sh", ["-c", '"$0" check --json || true', binaryPath], { cwd, env: scratch.env, maxBuffer: 1 << 28 });
    const warm = await median(5, () => check());
    const staged = await timeStaged(cwd, check);

    const cell = (name: string, figure: string, target: string, isMet: boolean): string =>
      verdicts.isMet(`${name} of ${path.basename(cwd)}`, target, isMet) ? figure : `**${figure}**`;
    const coldCell = (name: string, time: number, { ratio, floorMilliseconds }: typeof targets.coldCheck): string => {
      const most = Math.max(ratio * log, floorMilliseconds);
      return cell(name, `${duration(time)}, ${(time / log).toFixed(1)} times`, duration(most), time <= most);
    };
    const warmCell = (name: string, time: number): string =>
      cell(name, duration(time), duration(targets.warmCheckMilliseconds), time <= targets.warmCheckMilliseconds);
    printRow(
      path.basename(cwd),
      capture("git", ["rev-list", "--count", "HEAD"], { cwd }).trim(),
      duration(log),
      coldCell("--since", since, targets.coldSince),
      coldCell("Cold", cold, targets.coldCheck),
      cell("Memory", megabytes(peak), `${targets.checkMegabytes} MB`, peak * 1024 <= targets.checkMegabytes * 1e6),
      warmCell("Warm", warm),
      warmCell("--staged", staged),
    );
  }
}

/** Stages the last commit again, with a cache that is warm for the one before it. */
async function timeStaged(cwd: string, check: (...flags: string[]) => unknown): Promise<number> {
  const head = capture("git", ["rev-parse", "HEAD"], { cwd }).trim();
  capture("git", ["reset", "--quiet", "--soft", "HEAD^"], { cwd });
  try {
    check();
    return await median(5, () => check("--staged"));
  } finally {
    capture("git", ["reset", "--quiet", "--soft", head], { cwd });
  }
}
