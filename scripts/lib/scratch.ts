import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import type { Entry, EntryList, Joined } from "../../shared/protocol";
import { Assistant } from "./assistant";
import { binaryPath } from "./build";
import { gitIn, makeDemoRepository } from "./demo";
import { capture, onPath } from "./run";

/** A home of its own, with repositories in it, so that tests and benchmarks touch none of the user's settings. */
export class Scratch {
  readonly dir = realpathSync(mkdtempSync(path.join(tmpdir(), "freshet-")));
  readonly home = path.join(this.dir, "home");
  readonly env = {
    PATH: process.env.PATH ?? "",
    HOME: this.home,
    USERPROFILE: this.home,
    FRESHET_HOME: path.join(this.dir, "data"),
    GIT_CONFIG_NOSYSTEM: "1",
    LANG: "C.UTF-8",
  };

  constructor() {
    mkdirSync(this.home);
    writeFileSync(path.join(this.home, ".gitconfig"), "[user]\nname = You\nemail = you@example.com\n");
  }

  /** A PATH as on a user's machine: git and a shell's basics, with no Go or Node. */
  barePath(): string {
    const bin = mkdtempSync(path.join(this.dir, "bin-"));
    for (const name of ["git", "sh", "bash", "env", "dirname", "readlink", "uname", "ps"]) {
      symlinkSync(onPath(name) ?? name, path.join(bin, name));
    }
    return bin;
  }

  demo(name = "tidepool", moreFiles: Record<string, string> = {}): string {
    const folder = path.join(this.dir, name);
    makeDemoRepository(folder, this.env, moreFiles);
    return folder;
  }

  /** The demo with no instruction files, so that a view has only the entries that a test adds. */
  bareDemo(name: string): string {
    const folder = this.demo(name);
    for (const file of ["AGENTS.md", "src/billing/AGENTS.md"]) rmSync(path.join(folder, file));
    return folder;
  }

  /** Adds an entry for each of the demo's six sections, and removes their files. */
  storeSections(folder: string): void {
    const { sections = [] } = this.freshet<EntryList>(folder, "list");
    for (const { id, title, kind = "memory", node_path = "/" } of sections) {
      const { content = "" } = this.freshet<Entry>(folder, "show", id);
      this.freshet(folder, "add", kind, "--title", title, "--path", node_path, "--content", content);
    }
    for (const file of new Set(sections.map(({ file }) => file))) rmSync(path.join(folder, file));
  }

  git(folder: string, ...args: string[]): string {
    return gitIn(folder, this.env)(...args);
  }

  /** Runs the built binary, and returns its JSON. A refusal throws. */
  freshet<Result>(folder: string, ...args: string[]): Result {
    const run = spawnSync(binaryPath, ["-C", folder, "--json", ...args], { env: this.env, encoding: "utf8", maxBuffer: 1 << 28 });
    if (run.error) throw run.error;
    const result = JSON.parse(run.stdout);
    if (!result.ok) throw new Error(result.error.message);
    return result;
  }

  join(folder: string, url: string, token: string, ...flags: string[]): Joined {
    return JSON.parse(
      capture(binaryPath, ["--json", "team", "join", url, ...flags], { cwd: folder, env: this.env, input: token }),
    );
  }

  assistant(folder: string, name: string): Promise<Assistant> {
    return Assistant.start(name, { command: binaryPath, args: ["mcp"], cwd: folder, env: this.env });
  }

  entry(folder: string, title: string): Entry | undefined {
    return this.freshet<EntryList>(folder, "list").entries.find((entry) => entry.title === title);
  }

  /** A hook leaves a child to finish its work, which writes here until it is done. */
  private hasHookAtWork(): boolean {
    const processes = spawnSync("ps", ["-A", "-ww", "-o", "args="], { encoding: "utf8" }).stdout ?? "";
    return processes.split("\n").some((line) => line.includes(` -C ${this.dir}`) && line.includes(" hook --"));
  }

  remove(): void {
    const deadline = Date.now() + 20_000;
    while (this.hasHookAtWork() && Date.now() < deadline) spawnSync("sleep", ["0.05"]);
    rmSync(this.dir, { recursive: true, force: true });
  }
}
