import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, rmSync } from "node:fs";
import * as path from "node:path";
import type { Context, EntryList } from "../../shared/protocol";
import type { Assistant } from "../lib/assistant";
import { binaryPath } from "../lib/build";
import { Advice, capture, onPath } from "../lib/run";
import type { Scratch } from "../lib/scratch";
import { duration, percentile, printHeader, printRow, sideBySide, times } from "./measure";
import { targets, type Verdicts } from "./targets";

/** A copy of the caller's clone, and the file in it that every call is about. */
class Checkout {
  readonly folder: string;

  constructor(
    private readonly scratch: Scratch,
    source: string,
    name: string,
    private readonly file: string,
  ) {
    this.folder = path.join(scratch.dir, name);
    capture("git", ["clone", "--quiet", "--shared", source, this.folder], { env: scratch.env });
  }

  instructionFiles(): string[] {
    const { sections = [] } = this.scratch.freshet<EntryList>(this.folder, "list");
    return [...new Set(sections.map(({ file }) => file))];
  }

  /** Adds nine more of each instruction file, in other folders. */
  multiply(): void {
    for (const file of this.instructionFiles()) {
      for (let copy = 1; copy < 10; copy++) {
        cpSync(path.join(this.folder, file), path.join(this.folder, "copies", `${copy}`, file));
      }
    }
    capture("git", ["add", "--force", "copies"], { cwd: this.folder, env: this.scratch.env });
    capture("git", ["commit", "--message", "Copy"], { cwd: this.folder, env: this.scratch.env });
  }

  async context(client: Assistant): Promise<Context> {
    const result = await client.call<Context>("pathrule_get_context", { paths: [this.file] });
    assert.ok(result.sections.length > 0, `no section applies to ${this.file}`);
    return result;
  }

  async warmClient(): Promise<Assistant> {
    this.scratch.freshet(this.folder, "context", this.file);
    const client = await this.scratch.assistant(this.folder, "bench");
    await times(20, () => this.context(client));
    return client;
  }

  /** Each run is a new conversation, which has been told nothing. */
  hook(run: number): void {
    const tool_input = { file_path: path.join(this.folder, this.file) };
    const event = {
      hook_event_name: "PostToolUse",
      session_id: this.folder + run,
      cwd: this.folder,
      tool_name: "Read",
      tool_input,
    };
    assert.match(this.start(binaryPath, ["hook"], JSON.stringify(event)), /additionalContext/);
  }

  start(program: string, args: string[], input = ""): string {
    return spawnSync(program, args, { cwd: this.folder, env: this.scratch.env, input, encoding: "utf8" }).stdout;
  }
}

/** Times the sections of a real repository. */
export async function benchSections(scratch: Scratch, verdicts: Verdicts, [clone, file]: string[]): Promise<void> {
  if (!clone || !file) throw new Advice("Name a clone and a file in it: npm run bench -- sections CLONE FILE");
  const source = path.resolve(process.env.INIT_CWD ?? ".", clone);
  const [plain, tenfold] = [new Checkout(scratch, source, "plain", file), new Checkout(scratch, source, "tenfold", file)];
  tenfold.multiply();
  const { contextMilliseconds, coldMilliseconds, hookRatio, growth } = targets;
  const row = (name: string, figure: string, target: string, isMet: boolean): void =>
    printRow(name, figure, verdicts.cell(name, target, isMet));
  printHeader(`With ${plain.instructionFiles().length} instruction files`, "Median", "Target");

  const cold = await timeFirstCall(scratch, plain);
  row("The first `get_context`, with no cache", duration(cold), `${coldMilliseconds} ms`, cold <= coldMilliseconds);

  const [few, many] = [await plain.warmClient(), await tenfold.warmClient()];
  const checked = async (checkout: Checkout, client: Assistant): Promise<void> =>
    assert.ok((await checkout.context(client)).references_checked);
  const [warm = 0, warmTenfold = 0] = await sideBySide(200, [() => checked(plain, few), () => checked(tenfold, many)]);
  await Promise.all([few.close(), many.close()]);
  row("`get_context`, with its warnings", duration(warm), `${contextMilliseconds} ms`, warm <= contextMilliseconds);
  row("The same, with ten times the files", compared(warmTenfold, warm), `${growth} times`, warmTenfold <= growth * warm);

  const [overhead = 0, ...whole] = await sideBySide(100, [
    () => plain.start(onPath("true") ?? "true", []),
    () => plain.start(binaryPath, ["--version"]),
    (run) => plain.hook(run),
    (run) => tenfold.hook(run),
  ]);
  // What it costs Node to start any program would otherwise flatter the ratios.
  const [version = 0, hook = 0, hookTenfold = 0] = whole.map((time) => time - overhead);
  printRow("`freshet --version`", duration(version), "");
  row("A whole `hook` process", compared(hook, version), `${hookRatio} times`, hook <= hookRatio * version);
  row("The same, with ten times the files", compared(hookTenfold, hook), `${growth} times`, hookTenfold <= growth * hook);
}

function compared(time: number, base: number): string {
  return `${duration(time)}, ${(time / base).toFixed(1)} times that`;
}

async function timeFirstCall(scratch: Scratch, checkout: Checkout): Promise<number> {
  const samples: number[] = [];
  for (let run = 0; run < 5; run++) {
    rmSync(scratch.env.FRESHET_HOME, { recursive: true, force: true });
    const client = await scratch.assistant(checkout.folder, "bench");
    samples.push(...(await times(1, () => checkout.context(client))));
    await client.close();
  }
  return percentile(samples, 0.5);
}
