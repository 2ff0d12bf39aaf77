import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import * as path from "node:path";
import { createInterface } from "node:readline";
import type { Invited, Operations, Role } from "../../shared/protocol";
import { binaryPath } from "./build";
import type { Scratch } from "./scratch";

export type Operation = keyof Operations;

/** `freshet serve`, as a process on loopback. It starts again on the same port. */
export class TeamServer {
  url = "";
  private process?: ChildProcess;

  constructor(
    private readonly scratch: Scratch,
    readonly database = path.join(scratch.dir, "team.db"),
    private readonly flags: string[] = [],
  ) {}

  get pid(): number | undefined {
    return this.process?.pid;
  }

  async start(): Promise<this> {
    const listen = this.url ? new URL(this.url).host : "127.0.0.1:0";
    const args = ["serve", "--listen", listen, "--database", this.database, ...this.flags];
    const child = spawn(binaryPath, args, { env: this.scratch.env, stdio: ["ignore", "pipe", "ignore"] });
    this.process = child;
    for await (this.url of createInterface(child.stdout)) return this;
    throw new Error(`freshet ${args.join(" ")} did not start`);
  }

  /** Returns the exit code. */
  async stop(signal: NodeJS.Signals = "SIGKILL"): Promise<number | null> {
    if (!this.process?.kill(signal)) return null;
    return (await once(this.process, "exit"))[0];
  }

  /** Makes a workspace, and returns its owner's token. */
  createTeam(name: string): string {
    const args = ["team", "create", name, "--owner", "owner@example.com", "--database", this.database];
    return this.scratch.freshet<Invited>(this.scratch.dir, ...args).token;
  }

  async invite(token: string, who: string, role: Role): Promise<string> {
    return (await this.call(token, "inviteMember", { email: `${who}@example.com`, role })).token;
  }

  /** Calls the API. A refusal throws. */
  async call<Name extends Operation>(
    token: string,
    name: Name,
    params: Operations[Name]["params"],
  ): Promise<Operations[Name]["result"]> {
    const request = { method: "POST", headers: { authorization: `Bearer ${token}` }, body: JSON.stringify({ params }) };
    const reply = await fetch(`${this.url}/api/v1/${name}`, request);
    if (!reply.ok) throw new Error(await reply.text());
    return JSON.parse(await reply.text());
  }
}
