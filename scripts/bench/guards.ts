import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { binaryPath } from "../lib/build";
import { capture, onPath } from "../lib/run";
import type { Scratch } from "../lib/scratch";
import { duration, printHeader, printRow, sideBySide, times } from "./measure";
import { targets, type Verdicts } from "./targets";

const runs = 300;

/** Half stop any edit of a folder. The other half have a pattern, and apply to the file that is edited. */
const guards = Array.from({ length: 50 }, (_, i) =>
  i % 2 === 0
    ? { globs: [`src/generated${i}/**`], message: `Run make gen${i}.` }
    : { globs: ["**/*.ts"], forbid: `\\blegacy${i}\\.(get|set)\\(`, message: `Use store${i}.` },
);

/** A copy of a clone, or with none the demo repository. */
function checkOut(scratch: Scratch, clone: string | undefined): string {
  if (!clone) return scratch.demo();
  const folder = path.join(scratch.dir, "clone");
  capture("git", ["clone", "--quiet", "--shared", path.resolve(process.env.INIT_CWD ?? ".", clone), folder], {
    env: scratch.env,
  });
  return folder;
}

/** Times the hook before an edit that 50 guards allow, in a conversation that has been told all that applies. */
export async function benchGuards(scratch: Scratch, verdicts: Verdicts, [clone, place = "src/billing"]: string[]): Promise<void> {
  const folder = checkOut(scratch, clone);
  const write = (file: string, text: string): string => {
    mkdirSync(path.dirname(path.join(folder, file)), { recursive: true });
    writeFileSync(path.join(folder, file), text);
    return path.join(folder, file);
  };
  write(".freshet/config.json", JSON.stringify({ guards }, null, 2));
  const source = Array.from({ length: 300 }, (_, i) => `export const price${i} = amountOf(order, ${i});\n`).join("");
  const [read, unread] = [write(`${place}/read.ts`, source), write(`${place}/unread.ts`, source)];
  scratch.freshet(folder, "context", read);

  const start = (program: string, args: string[], input = ""): string =>
    spawnSync(program, args, { cwd: folder, env: scratch.env, input, encoding: "utf8" }).stdout;
  const hook = (hook_event_name: string, tool_name: string, tool_input: object): string =>
    start(binaryPath, ["hook"], JSON.stringify({ hook_event_name, session_id: "bench", cwd: folder, tool_name, tool_input }));
  const edit = (file_path: string, new_string = "totalOf(order, 7)"): string =>
    hook("PreToolUse", "Edit", { file_path, old_string: "amountOf(order, 7)", new_string });
  assert.match(edit(read, "legacy49.get(7)"), /"deny".*Use store49/);
  assert.match(hook("PostToolUse", "Read", { file_path: read }), /additionalContext/);
  // What did not fit in one answer comes in the next few.
  await times(30, () => edit(unread));

  const [overhead = 0, ...whole] = await sideBySide(runs, [
    () => start(onPath("true") ?? "true", []),
    () => start(binaryPath, ["--version"]),
    () => assert.equal(edit(read), ""),
    () => assert.equal(edit(unread), ""),
  ]);
  // What it costs Node to start any program would otherwise flatter the ratios.
  const [version = 0, afterReading = 0, blind = 0] = whole.map((time) => time - overhead);
  printHeader("With 50 guards", "Median", "Target");
  printRow("`freshet --version`", duration(version), "");
  const rows = { "Before an edit of a file that was read": afterReading, "Before an edit of one that was not": blind };
  for (const [name, time] of Object.entries(rows)) {
    const verdict = verdicts.cell(name, `${targets.guardRatio} times`, time <= targets.guardRatio * version);
    printRow(name, `${duration(time)}, ${(time / version).toFixed(1)} times that`, verdict);
  }
}
