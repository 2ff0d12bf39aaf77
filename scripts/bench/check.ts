import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import * as path from "node:path";
import { Advice, capture } from "../lib/run";
import type { Scratch } from "../lib/scratch";
import { fromNpm } from "../lib/tools";
import { duration, median, printHeader, printRow } from "./measure";

const peerVersion = "0.14.1";

/** Times `freshet check` beside ctxlint, each with its default checks, on clones that the caller names. */
export async function benchCheck(scratch: Scratch, repositories: string[]): Promise<void> {
  if (repositories.length === 0) throw new Advice("Name the clones to check: npm run bench -- check REPOSITORY...");
  const ctxlint = path.join(fromNpm("@yawlabs/ctxlint", peerVersion), "ctxlint");
  printHeader("Repository", "Commits", `ctxlint ${peerVersion}`, "Cold", "Times faster", "Warm");
  for (const named of repositories) {
    const cwd = path.resolve(process.env.INIT_CWD ?? ".", named);
    const peer = await median(1, () => {
      const { stdout, stderr } = spawnSync(ctxlint, ["--format", "json"], {
        cwd,
        env: scratch.env,
        encoding: "utf8",
        maxBuffer: 1 << 28,
      });
      if (!stdout.startsWith("{")) throw new Advice(`ctxlint failed in ${cwd}: ${stderr}`);
    });
    const cold = await median(3, () => {
      rmSync(scratch.env.FRESHET_HOME, { recursive: true, force: true });
      scratch.freshet(cwd, "check");
    });
    const warm = await median(9, () => scratch.freshet(cwd, "check"));
    const commits = capture("git", ["rev-list", "--count", "HEAD"], { cwd }).trim();
    printRow(path.basename(cwd), commits, duration(peer), duration(cold), (peer / cold).toFixed(1), duration(warm));
  }
}
