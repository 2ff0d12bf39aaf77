import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Server, type Socket } from "node:net";
import * as path from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { promisify } from "node:util";
import { binaryPath } from "../lib/build";
import { onPath } from "../lib/run";
import { Scratch } from "../lib/scratch";
import { TeamServer } from "../lib/server";
import { duration, median, percentile, printHeader, printRow, times } from "./measure";
import { targets, type Verdicts } from "./targets";
import { folderOf, makeWorkspace } from "./workspace";

const runs = 100;
const entries = 1000;
/** Each way, in milliseconds. */
const delay = 50;

/** Starts a relay to a server on loopback, which holds every byte back. */
async function slowLink(server: URL): Promise<Server> {
  const relay = (from: Socket, to: Socket): void => {
    from.on("data", (data) => setTimeout(() => to.write(data), delay));
    from.on("close", () => setTimeout(() => to.end(), delay));
    from.on("error", () => to.destroy());
  };
  const link = createServer({ noDelay: true }, (near) => {
    const far = connect({ port: Number(server.port), host: server.hostname, noDelay: true });
    relay(near, far);
    relay(far, near);
  });
  await once(link.listen(0, "127.0.0.1"), "listening");
  return link;
}

/** One home and clone. Its programs run beside the link, which a synchronous call would stop. */
class Machine {
  readonly folder: string;

  constructor(private readonly scratch: Scratch) {
    this.folder = makeWorkspace(scratch, entries).folder;
  }

  async run(program: string, args: string[], input = ""): Promise<string> {
    const running = promisify(execFile)(program, args, { cwd: this.folder, env: this.scratch.env });
    running.child.stdin?.end(input || undefined);
    return (await running).stdout;
  }

  /** The hook after a file is read, in a new conversation, so that it has all that applies to say. */
  async hook(run: number): Promise<void> {
    const tool_input = { file_path: path.join(this.folder, folderOf(1), "main.ts") };
    const event = { hook_event_name: "PostToolUse", session_id: `bench${run}`, cwd: this.folder, tool_name: "Read", tool_input };
    assert.match(await this.run(binaryPath, ["hook"], JSON.stringify(event)), /everywhere/);
  }
}

/** Times the same hook on a local workspace, and for a member of a team whose server is far away. */
export async function benchMember(scratch: Scratch, verdicts: Verdicts): Promise<void> {
  const otherScratch = new Scratch();
  const server = await new TeamServer(scratch).start();
  const link = await slowLink(new URL(server.url));
  try {
    const [local, member] = [new Machine(otherScratch), new Machine(scratch)];
    const url = `http://127.0.0.1:${(link.address() as AddressInfo).port}`;
    await member.run(binaryPath, ["team", "join", url, "--push"], server.createTeam("Bench"));
    await compare(local, member, verdicts);
  } finally {
    link.close();
    await server.stop();
    otherScratch.remove();
  }
}

async function compare(local: Machine, member: Machine, verdicts: Verdicts): Promise<void> {
  const online = await median(5, () => member.run(binaryPath, ["context", folderOf(1)]));
  const [alone, inTeam]: [number[], number[]] = [[], []];
  for (let run = 0; run < runs; run++) {
    alone.push(...(await times(1, () => local.hook(run))));
    inTeam.push(...(await times(1, () => member.hook(run))));
    // The hook's child ends meanwhile. So each hook pays for starting one, and none slows the local hook down.
    await pause(6 * delay);
  }
  // What it costs Node to start any program would otherwise flatter the ratio.
  const overhead = await median(runs, () => local.run(onPath("true") ?? "true", []));
  const [localTime, memberTime] = [percentile(alone, 0.5) - overhead, percentile(inTeam, 0.5) - overhead];
  const verdict = verdicts.cell("A member's hook", `${targets.memberRatio} times`, memberTime <= targets.memberRatio * localTime);
  printHeader(`With ${delay} ms of delay each way`, "Median", "Target");
  printRow("A hook on a local workspace", duration(localTime), "");
  printRow("A member's hook", `${duration(memberTime)}, ${(memberTime / localTime).toFixed(2)} times that`, verdict);
  printRow("A member's `freshet context`, which asks the server", duration(online - overhead), "");
}
