import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, symlinkSync } from "node:fs";
import * as path from "node:path";
import { promisify, stripVTControlCharacters } from "node:util";
import { binaryPath, dist } from "../lib/build";
import { thisPlatform } from "../lib/platforms";
import { capture, writeFiles } from "../lib/run";
import { Scratch } from "../lib/scratch";
import { fromNpm } from "../lib/tools";
import { pluginsArchive, pluginsFolder } from "../plugins/packages";
import type { Client, Launch, Plugin } from "./client";
import { type Conversation, ScriptedModel } from "./model";

/** Something to see in every client. To add one, write it in `scenarios` and list it in `clients.ts`. */
export interface Scenario {
  id: string;
  /** The ids of the clients that it is for, if not all. */
  only?: string[];
  /** Where the client gets Freshet, if not from `connect` alone. */
  source?: "plugin" | "both";
  /** The repository's first commit. */
  files: Record<string, string>;
  /** Connects the client, runs it and asserts on what the model was sent. It returns a sentence on what it saw. */
  play(trial: Trial): Promise<string>;
}

const patience = 90_000;

export function install(client: Client): string {
  return path.join(fromNpm(client.package, client.version), "..", client.program);
}

/** One client in a home and a repository of its own, with a scripted model. */
export class Trial {
  readonly scratch = new Scratch();
  readonly model = new ScriptedModel();
  readonly repository = path.join(this.scratch.dir, "tide pool");

  /** Its `freshet` calls a plugin's tool if the scenario's source is that alone, and `connectedTool` never does. */
  readonly client: Client;
  readonly connectedTool: Client["freshet"];

  constructor(
    client: Client,
    private readonly source: Scenario["source"],
  ) {
    this.connectedTool = client.freshet;
    this.client = { ...client, freshet: (source === "plugin" && client.plugin?.freshet) || client.freshet };
    // Freshet's copy of itself goes in the data folder, so every hook command has this space in it.
    this.scratch.env.FRESHET_HOME = path.join(this.scratch.dir, "my data");
  }

  /** Commits the repository's files, and gives the client its model. */
  async start(files: Record<string, string>): Promise<void> {
    await this.model.start();
    writeFiles(this.scratch.home, this.launch("").files ?? {});
    writeFiles(this.repository, files);
    this.git("init", "--quiet");
    this.commit();
  }

  git(...args: string[]): void {
    capture("git", args, { cwd: this.repository, env: this.scratch.env });
  }

  commit(): void {
    this.git("add", "--all");
    this.git("commit", "--message", "Change");
  }

  freshet<Result>(...args: string[]): Result {
    return this.scratch.freshet<Result>(this.repository, ...args);
  }

  get plugin(): Plugin {
    if (!this.client.plugin) throw new Error(`${this.client.name} has no plugin.`);
    return this.client.plugin;
  }

  /** Gives the client Freshet, from where the scenario says. */
  connect(...flags: string[]): void {
    if (this.source !== "plugin") this.freshet("connect", this.client.id, ...flags);
    if (!this.source) return;
    capture("tar", ["-xzf", path.join(dist, pluginsArchive(thisPlatform))], { cwd: this.scratch.dir });
    const env = this.clientEnv(this.repository);
    for (const args of this.plugin.install(path.join(this.scratch.dir, pluginsFolder))) {
      // Gemini CLI asks whether to trust the folder.
      capture(install(this.client), args, { cwd: this.repository, env, input: "y\n", timeout: patience });
    }
  }

  path(file: string): string {
    return path.join(this.repository, file);
  }

  read(file: string): string {
    return readFileSync(this.path(file), "utf8");
  }

  /** Runs the client to the end of a conversation. */
  async run({ prompt }: Pick<Conversation, "prompt">, folder = "."): Promise<string> {
    const cwd = this.path(folder);
    const running = promisify(execFile)(install(this.client), this.launch(prompt).args, {
      cwd,
      env: this.clientEnv(cwd),
      timeout: patience,
    });
    running.child.stdin?.end();
    const { stdout, stderr } = await running;
    return stdout + stderr;
  }

  /** Runs a shell command in a pseudo-terminal, with `freshet` and the client on its PATH, until the promise is kept. */
  async inTerminal(command: string, until: Promise<unknown>): Promise<void> {
    const bin = mkdtempSync(path.join(this.scratch.dir, "bin-"));
    symlinkSync(binaryPath, path.join(bin, "freshet"));
    symlinkSync(install(this.client), path.join(bin, path.basename(this.client.program)));
    const { env } = this.scratch;
    const script = ["script", "--quiet", "--command", `stty cols 120 rows 40 && ${command}`, "/dev/null"];
    // A client waits for its user. In a namespace of its own, it ends with all that it has started.
    const terminal = spawn("unshare", ["--pid", "--mount-proc", "--kill-child", ...script], {
      cwd: this.repository,
      env: { ...env, PATH: bin + path.delimiter + env.PATH, TERM: "xterm-256color", ...this.launch("").env },
      timeout: patience,
      killSignal: "SIGKILL",
    });
    let screen = "";
    for (const output of [terminal.stdout, terminal.stderr]) output.on("data", (chunk) => (screen += chunk));
    const closed = once(terminal, "close");
    const isKept = await Promise.race([until.then(() => true), closed.then(() => false)]);
    terminal.kill("SIGKILL");
    await closed;
    if (!isKept)
      throw new Error(`The terminal ended with: ${stripVTControlCharacters(screen).replace(/\s+/g, " ").slice(-2000)}`);
  }

  end(): void {
    this.model.stop();
    this.scratch.remove();
  }

  /** After `connect`, which must have said where Freshet's data is, the client is not told. A plugin must pass that on. */
  private clientEnv(cwd: string): Record<string, string> {
    const { FRESHET_HOME, ...bareEnv } = this.scratch.env;
    return { ...bareEnv, ...(this.source === "plugin" && { FRESHET_HOME }), PWD: cwd, ...this.launch("").env };
  }

  private launch(prompt: string): Launch {
    return this.client.launch({ home: this.scratch.home, repository: this.repository, modelUrl: this.model.url }, prompt);
  }
}
