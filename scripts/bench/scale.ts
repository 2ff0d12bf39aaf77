import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import type { Context, Entry, Refresh } from "../../shared/protocol";
import type { Assistant } from "../lib/assistant";
import { BackendProcess } from "../lib/backend";
import { binaryPath } from "../lib/build";
import type { Scratch } from "../lib/scratch";
import { duration, median, megabytes, peakMemory, printHeader, printRow, sideBySide } from "./measure";
import { benchPeer } from "./peer";
import { targets, type Verdicts } from "./targets";
import { fileOf, folderOf, makeRepository, makeWorkspace, prose, type Workspace, word } from "./workspace";

const callNames = ["Context", "Read", "Write", "Flag", "Claim"] as const;
const runs = 150;
const idleSeconds = 60;

/** Times the everyday calls as a workspace grows, through the official MCP client. Memory and idling are read from /proc. */
export async function benchScale(scratch: Scratch, verdicts: Verdicts): Promise<void> {
  const small = makeWorkspace(scratch, 1000);
  const medium = makeWorkspace(scratch, 10_000);
  const large = makeRepository(scratch, 100_000);
  const started = performance.now();
  const importPeak = peakMemory(binaryPath, ["import", large.file], { cwd: large.folder, env: scratch.env });
  const importTime = performance.now() - started;
  scratch.freshet(large.folder, "context", folderOf(0));

  const clients = await Promise.all([small, medium, large].map(({ folder }) => scratch.assistant(folder, "bench")));
  const calls = [small, medium, large].map((workspace, i) => everydayCalls(workspace, clients[i] as Assistant));
  printHeader("Median", "1,000 entries", "10,000", "100,000", "Largest against smallest", "Target");
  for (const name of callNames) {
    const medians = await sideBySide(
      runs,
      calls.map((each) => each[name]),
    );
    const growth = (medians[2] ?? 0) / (medians[0] ?? 0);
    printRow(
      name,
      ...medians.map(duration),
      growth.toFixed(1),
      verdicts.cell(name, `${targets.growth}`, growth <= targets.growth),
    );
  }
  await clients[2]?.call("pathrule_search", { query: word(600) });
  const mcpPeak = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${clients[2]?.pid}/status`, "utf8"))?.[1]);
  await Promise.all(clients.map((client) => client.close()));

  console.log();
  await benchPeer(scratch, medium);

  console.log();
  printHeader("At 100,000 entries", "Measured", "Target");
  const isQuick = importTime <= targets.importSeconds * 1000;
  const isSmall = importPeak * 1024 <= targets.importMegabytes * 1e6;
  printRow("Import", duration(importTime), verdicts.cell("Import", `${targets.importSeconds} s`, isQuick));
  printRow("Its peak memory", megabytes(importPeak), verdicts.cell("Import", `${targets.importMegabytes} MB`, isSmall));
  printRow("The MCP server's peak memory, over the calls above and a search", megabytes(mcpPeak));
  printRow("The editor's backend, idle", `${(await idleShare(scratch, large)).toFixed(2)}% of a core`);
  printRow("Context with 10,000 entries at the root", duration(await crowdedContext(scratch)));
}

/** Each call works on what the one before it found or made. */
function everydayCalls(workspace: Workspace, client: Assistant): Record<(typeof callNames)[number], (run: number) => unknown> {
  const words = prose();
  const entries: string[] = [];
  const tasks: string[] = [];
  return {
    Context: async (run: number): Promise<void> => {
      const context = await client.call<Context>("pathrule_get_context", { paths: [fileOf(workspace, run)] });
      assert.ok(context.references_checked);
      entries.push(context.entries[0]?.id ?? "");
    },
    Read: (run: number): Promise<Entry> => client.call("pathrule_read_rule", { rule_id: entries[run] }),
    Write: (run: number): Promise<unknown> =>
      client.call("pathrule_write_memory", { node_path: folderOf(run), title: `New ${run}`, content: words(60) }),
    Flag: async (run: number): Promise<void> => {
      tasks.push(
        (await client.call<Refresh>("pathrule_request_refresh", { subject_id: entries[run], reason: "It is old" })).refresh_id,
      );
    },
    Claim: (run: number): Promise<unknown> => client.call("pathrule_get_refresh_brief", { refresh_id: tasks[run] }),
  };
}

async function idleShare(scratch: Scratch, { folder }: Workspace): Promise<number> {
  const backend = await BackendProcess.start(folder, scratch.env);
  await backend.call("freshet/gatherContext", {});
  await pause(2000);
  // User and system time, in hundredths of a second.
  const ticks = (): number => {
    const fields = readFileSync(`/proc/${backend.process.pid}/stat`, "utf8").split(" ");
    return Number(fields[13]) + Number(fields[14]);
  };
  const before = ticks();
  await pause(idleSeconds * 1000);
  const used = ticks() - before;
  await backend.stop();
  return used / idleSeconds;
}

async function crowdedContext(scratch: Scratch): Promise<number> {
  const crowded = makeWorkspace(scratch, 100_000, 10_000);
  const client = await scratch.assistant(crowded.folder, "bench");
  const time = await median(50, (run) => client.call("pathrule_get_context", { paths: [fileOf(crowded, run)] }));
  await client.close();
  return time;
}
