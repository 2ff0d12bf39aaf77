import { type ChildProcessWithoutNullStreams, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { Assistant } from "./assistant";
import type { Machine } from "./emulators";

/** Somebody who runs another platform's build in one folder. */
export class Visitor {
  constructor(
    readonly machine: Machine,
    private readonly binary: string,
    readonly folder: string,
  ) {}

  /** Returns what a command printed, whatever its exit code. */
  output(args: string[], input = ""): string {
    const { launcher, env } = this.machine;
    const run = spawnSync(launcher, [this.binary, ...args], { cwd: this.folder, env, input, encoding: "utf8", timeout: 60_000 });
    if (run.error) throw run.error;
    return run.stdout + (run.stdout ? "" : run.stderr);
  }

  /** Returns a command's JSON. A refusal throws. */
  freshet<Result>(args: string[], input = ""): Result {
    const result = JSON.parse(this.output(["--json", ...args], input));
    if (result.error) throw new Error(`freshet ${args.join(" ")}: ${result.error.message}`);
    return result;
  }

  /** Sends one of Claude Code's hook payloads. */
  hook(session: string, event: string, fields: object = {}): string {
    const payload = { hook_event_name: event, session_id: session, cwd: this.machine.native(this.folder), ...fields };
    return this.output(["hook"], JSON.stringify(payload));
  }

  async withAssistant(work: (assistant: Assistant) => Promise<void>): Promise<void> {
    const { launcher: command, env } = this.machine;
    const assistant = await Assistant.start("visitor", { command, args: [this.binary, "mcp"], cwd: this.folder, env });
    await work(assistant).finally(() => assistant.close());
  }

  /** Keeps a command running for the length of some work. */
  async during(args: string[], work: (child: ChildProcessWithoutNullStreams) => Promise<void>): Promise<void> {
    const child = spawn(this.machine.launcher, [this.binary, ...args], { cwd: this.folder, env: this.machine.env });
    const ended = once(child, "exit");
    child.stderr.resume();
    await work(child).finally(() => {
      child.kill("SIGKILL");
      return ended;
    });
  }
}
