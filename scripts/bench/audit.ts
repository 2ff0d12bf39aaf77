import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { appendFileSync } from "node:fs";
import * as path from "node:path";
import type { Audited } from "../../shared/protocol";
import { binaryPath } from "../lib/build";
import type { Scratch } from "../lib/scratch";
import { duration, percentile, printHeader, printRow, sideBySide, times } from "./measure";
import { targets, type Verdicts } from "./targets";

const [statementsInFile, statementsOnSource, runs] = [100, 4, 21];

/** A repository in which each statement speaks of one line of code, and a package has 25 files of 200 lines. */
class Audit {
  private readonly folder: string;
  private readonly cites: { file: string; line: number; cites: string[] }[] = [];
  private turns = 0;

  constructor(
    private readonly scratch: Scratch,
    name: string,
    statements: number,
  ) {
    const files: Record<string, string> = {};
    for (let n = 0; n < statements; n++) {
      const folder = `packages/p${Math.floor(n / statementsInFile)}`;
      const [file, source, line] = [
        `${folder}/AGENTS.md`,
        `${folder}/part${Math.floor(n / statementsOnSource)}.ts`,
        1 + (n % statementsOnSource) * 50,
      ];
      files[file] = `${files[file] ?? "# Limits\n\n"}- Queue ${n} holds at most \`limit${n}\` jobs, and drops the oldest.\n`;
      files[source] =
        `${files[source] ?? ""}export const limit${n} = ${n};\n${"console.log('a line of other code');\n".repeat(49)}`;
      this.cites.push({ file, line: 3 + (n % statementsInFile), cites: [`${source}:${line}`] });
    }
    this.folder = scratch.demo(name, files);
  }

  async verifyAll(): Promise<this> {
    const assistant = await this.scratch.assistant(this.folder, "Auditor");
    for (let at = 0; at < this.cites.length; at += 400) {
      await assistant.call("freshet_verify", {
        verdicts: this.cites.slice(at, at + 400).map((each) => ({ ...each, verdict: "true" })),
      });
    }
    await assistant.close();
    assert.equal(this.scratch.freshet<Audited>(this.folder, "audit").counts.verified, this.cites.length);
    this.scratch.git(this.folder, "add", "--all");
    this.scratch.git(this.folder, "commit", "--message=Audit");
    return this;
  }

  run(args: string[], input?: object): void {
    const options = { cwd: this.folder, env: this.scratch.env, input: JSON.stringify(input ?? {}), maxBuffer: 2 ** 26 };
    assert.ok([0, 1].includes(spawnSync(binaryPath, args, options).status ?? 2));
  }

  /** Edits a cited file, away from its cited lines. */
  edit(): string {
    const file = path.join(this.folder, "packages/p0/part0.ts");
    appendFileSync(file, `console.log(${this.turns++});\n`);
    return file;
  }

  stage(): void {
    this.scratch.git(this.folder, "add", this.edit());
  }

  /** Returns the time that the hook takes at the end of a turn. */
  async turn(): Promise<number> {
    const hook = (hook_event_name: string, fields: object = {}) =>
      this.run(["hook"], { hook_event_name, session_id: "bench", cwd: this.folder, ...fields });
    hook("UserPromptSubmit", { prompt: "Log more." });
    hook("PostToolUse", { tool_name: "Edit", tool_input: { file_path: this.edit() } });
    return (await times(1, () => hook("Stop")))[0] ?? Number.NaN;
  }
}

/** Measures what verified statements add to a commit and to a turn, and the cost of listing them. */
export async function benchAudit(scratch: Scratch, verdicts: Verdicts): Promise<void> {
  const none = new Audit(scratch, "none", 1000);
  const thousand = await new Audit(scratch, "thousand", 1000).verifyAll();
  const tenfold = await new Audit(scratch, "tenfold", 10_000).verifyAll();
  const row = (name: string, [time = Number.NaN, base = Number.NaN]: number[], most: number) =>
    printRow(
      name,
      duration(time),
      duration(base),
      (time / base).toFixed(2),
      verdicts.cell(name, `${most} times`, time <= most * base),
    );
  printHeader("With 1,000 verified statements", "Median", "Against", "Times that", "Target");

  const list = (audit: Audit) => () => audit.run(["audit", "--all"]);
  row(
    "audit --all, against a warm check",
    await sideBySide(runs, [list(thousand), () => thousand.run(["check"])]),
    targets.auditRatio,
  );
  row("The same with 10,000, against 1,000", await sideBySide(5, [list(tenfold), list(thousand)]), 10);

  for (const audit of [thousand, none]) audit.stage();
  const staged = [thousand, none].map((audit) => () => audit.run(["check", "--staged"]));
  row("check --staged, against none", await sideBySide(runs, staged), targets.verifiedRatio);

  const [withThem, without]: [number[], number[]] = [[], []];
  for (let run = 0; run < runs; run++) {
    withThem.push(await thousand.turn());
    without.push(await none.turn());
  }
  row("The end of a turn, against none", [percentile(withThem, 0.5), percentile(without, 0.5)], targets.verifiedRatio);
}
