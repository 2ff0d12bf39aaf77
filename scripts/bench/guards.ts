import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { binaryPath } from "../lib/build";
import { onPath } from "../lib/run";
import type { Scratch } from "../lib/scratch";
import { duration, printHeader, printRow, sideBySide } from "./measure";
import { targets, type Verdicts } from "./targets";

const runs = 300;

/** Half stop any edit of a folder. The other half have a pattern, and apply to the file that is edited. */
const guards = Array.from({ length: 50 }, (_, i) =>
  i % 2 === 0
    ? { globs: [`src/generated${i}/**`], message: `Run make gen${i}.` }
    : { globs: ["**/*.ts"], forbid: `\\blegacy${i}\\.(get|set)\\(`, message: `Use store${i}.` },
);

/** Times the hook before an edit that 50 guards allow, in a conversation that has been told all that applies. */
export async function benchGuards(scratch: Scratch, verdicts: Verdicts): Promise<void> {
  const folder = scratch.demo();
  const write = (file: string, text: string): void => {
    mkdirSync(path.dirname(path.join(folder, file)), { recursive: true });
    writeFileSync(path.join(folder, file), text);
  };
  write(".freshet/config.json", JSON.stringify({ guards }, null, 2));
  const source = Array.from({ length: 300 }, (_, i) => `export const price${i} = amountOf(order, ${i});\n`).join("");
  for (let run = 0; run < runs; run++) write(`src/billing/price${run}.ts`, source);
  scratch.freshet(folder, "context", "src/billing/price0.ts");

  const start = (program: string, args: string[], input = ""): string =>
    spawnSync(program, args, { cwd: folder, env: scratch.env, input, encoding: "utf8" }).stdout;
  const edit = (file: number, new_string = "totalOf(order, 7)"): string => {
    const tool_input = {
      file_path: path.join(folder, `src/billing/price${file}.ts`),
      old_string: "amountOf(order, 7)",
      new_string,
    };
    const event = { hook_event_name: "PreToolUse", session_id: "bench", cwd: folder, tool_name: "Edit", tool_input };
    return start(binaryPath, ["hook"], JSON.stringify(event));
  };
  assert.match(edit(0, "legacy49.get(7)"), /"deny".*Use store49/);
  assert.match(edit(0), /additionalContext/);

  const [overhead = 0, ...whole] = await sideBySide(runs, [
    () => start(onPath("true") ?? "true", []),
    () => start(binaryPath, ["--version"]),
    () => assert.equal(edit(0), ""),
    (run) => assert.equal(edit(run), ""),
  ]);
  // What it costs Node to start any program would otherwise flatter the ratios.
  const [version = 0, again = 0, first = 0] = whole.map((time) => time - overhead);
  printHeader("With 50 guards", "Median", "Target");
  printRow("`freshet --version`", duration(version), "");
  for (const [name, time] of Object.entries({ "A file's first edit": first, "A later edit": again })) {
    const verdict = verdicts.cell(name, `${targets.guardRatio} times`, time <= targets.guardRatio * version);
    printRow(name, `${duration(time)}, ${(time / version).toFixed(1)} times that`, verdict);
  }
}
