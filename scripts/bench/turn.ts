import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { appendFileSync, rmSync } from "node:fs";
import * as path from "node:path";
import { binaryPath } from "../lib/build";
import type { Scratch } from "../lib/scratch";
import { duration, megabytes, printHeader, printRow } from "./measure";
import { targets, type Verdicts } from "./targets";

const megabyteOfRows = "insert into sales values (1, 'abcdefghijklmnop');\n".repeat(20_000);

/** Measures the hook at the end of a turn that removed a large committed file, which the instructions name. */
export async function benchTurn(scratch: Scratch, verdicts: Verdicts): Promise<void> {
  printHeader("The turn removes", "Time", "Processor time", "Memory", "Target");
  for (const size of [1, 100, 1000]) {
    const folder = scratch.demo(`dump-${size}`);
    const dump = path.join(folder, "dump.sql");
    for (let written = 0; written < size; written++) appendFileSync(dump, megabyteOfRows);
    appendFileSync(path.join(folder, "AGENTS.md"), "\nLoad `dump.sql` first.\n");
    scratch.git(folder, "add", "--all");
    scratch.git(folder, "commit", "--message=Add a dump");

    // GNU time counts the git that the hook runs, too.
    const hook = (hook_event_name: string, fields: object = {}) =>
      spawnSync("time", ["--format=%M %U %S", binaryPath, "hook"], {
        env: scratch.env,
        input: JSON.stringify({ hook_event_name, session_id: `bench-${size}`, cwd: folder, ...fields }),
        encoding: "utf8",
      });
    hook("UserPromptSubmit", { prompt: "Remove the dump." });
    rmSync(dump);
    hook("PostToolUse", { tool_name: "Bash", tool_input: { command: "rm dump.sql" } });
    const started = performance.now();
    const { stdout, stderr } = hook("Stop");
    const milliseconds = performance.now() - started;
    assert.match(stdout, /dump\.sql was deleted/);

    const [kibibytes = Number.NaN, user = 0, system = 0] = stderr.split(" ").map(Number);
    const name = `${size} MB`;
    const target = verdicts.cell(name, `${targets.turnMegabytes} MB`, kibibytes * 1024 < targets.turnMegabytes * 1e6);
    printRow(name, duration(milliseconds), duration(1000 * (user + system)), megabytes(kibibytes), target);
  }
}
