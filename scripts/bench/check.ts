import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import * as path from "node:path";
import { Advice, capture } from "../lib/run";
import type { Scratch } from "../lib/scratch";
import { duration, median, printHeader, printRow, sideBySide } from "./measure";
import { targets, type Verdicts } from "./targets";

/** Times `freshet check` on clones that the caller names. It moves each one's branch back by a commit for a moment. */
export async function benchCheck(scratch: Scratch, verdicts: Verdicts, repositories: string[]): Promise<void> {
  if (repositories.length === 0) throw new Advice("Name the clones to check: npm run bench -- check CLONE...");
  printHeader("Repository", "Commits", "`git log`", "Cold", "Warm", "Warm `--all`", "`--staged`");
  for (const named of repositories) {
    const cwd = path.resolve(process.env.INIT_CWD ?? ".", named);
    const check = (...flags: string[]): unknown => scratch.freshet(cwd, "check", ...flags);
    const log = await timeLog(scratch, cwd);
    const cold = await median(1, () => {
      rmSync(scratch.env.FRESHET_HOME, { recursive: true, force: true });
      check();
    });
    const [warm = 0, all = 0] = await sideBySide(5, [() => check(), () => check("--all")]);
    const staged = await timeStaged(cwd, check);
    const cell = (name: string, time: number, most: number): string =>
      verdicts.isMet(`${name} of ${path.basename(cwd)}`, duration(most), time <= most) ? duration(time) : `**${duration(time)}**`;
    printRow(
      path.basename(cwd),
      capture("git", ["rev-list", "--count", "HEAD"], { cwd }).trim(),
      duration(log.time) + (log.hasRenames ? "" : ", no renames"),
      cell("Cold", cold, Math.max(targets.coldCheckRatio * log.time, targets.checkFloorMilliseconds)),
      cell("Warm", warm, targets.warmCheckMilliseconds),
      cell("--all", all, targets.allRatio * warm),
      cell("--staged", staged, targets.warmCheckMilliseconds),
    );
  }
}

/** Times one pass over the history. To find renames git reads files' texts, and gives up in a clone that lacks one. */
async function timeLog(scratch: Scratch, cwd: string): Promise<{ time: number; hasRenames: boolean }> {
  const log = (renames: string): number | null =>
    spawnSync("git", ["log", "--name-status", renames], { cwd, env: scratch.env, stdio: "ignore" }).status;
  const hasRenames = log("--find-renames") === 0;
  const time = await median(3, () => assert.equal(log(hasRenames ? "--find-renames" : "--no-renames"), 0));
  return { time, hasRenames };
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
