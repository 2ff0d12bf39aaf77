import { Agent, request } from "node:http";
import { setTimeout as pause } from "node:timers/promises";
import { Postgres } from "../lib/postgres";
import type { Scratch } from "../lib/scratch";
import { TeamServer } from "../lib/server";
import { duration, median, percentile, printHeader, printRow } from "./measure";
import { fileOf, folderOf, makeRepository, prose, type Workspace, word } from "./workspace";

const clients = 200;
const warmUpSeconds = 5;
const seconds = 30;

type Call = [operation: string, params: object];

/** Loads a server from members with a token and a connection each. The arguments are requests a second in all. */
export async function benchTeam(scratch: Scratch, args: string[]): Promise<void> {
  const rates = args.length > 0 ? args.map(Number) : [1000, 500, 250];
  const workspace = makeRepository(scratch, 100_000);
  const postgres = await Postgres.create();
  printHeader("Database", "Import", "Requests a second", "Median", "99th percentile", "Slowest", "Errors");
  try {
    await benchServer("SQLite", new TeamServer(scratch), scratch, workspace, rates);
    await benchServer("PostgreSQL", new TeamServer(scratch, postgres.url), scratch, workspace, rates);
  } finally {
    await postgres.remove();
  }
}

async function benchServer(
  name: string,
  server: TeamServer,
  scratch: Scratch,
  workspace: Workspace,
  rates: number[],
): Promise<void> {
  await server.start();
  try {
    const owner = server.createTeam("Bench");
    scratch.join(workspace.folder, server.url, owner);
    const importTime = await median(1, () => scratch.freshet(workspace.folder, "import", workspace.file));
    const members: ((call: Call) => Promise<boolean>)[] = [];
    for (let i = 0; i < clients; i++) members.push(member(server.url, await server.invite(owner, `member${i}`, "member")));
    const ids = (await server.call(owner, "listEntries", { limit: 20_000 })).entries.map(({ id }) => id);
    const nextCall = mix(workspace, ids);
    for (const rate of rates) {
      const { latencies, errors } = await offerLoad(rate, async (n) => members[n % clients]?.(nextCall()) ?? false);
      printRow(name, duration(importTime), rate, ...[0.5, 0.99, 1].map((rank) => duration(percentile(latencies, rank))), errors);
    }
  } finally {
    await server.stop();
  }
}

/** Of ten calls, four ask for context, three read an entry, one searches, one lists tasks, and one creates, edits or flags. */
function mix(workspace: Workspace, ids: string[]): () => Call {
  const words = prose();
  let count = 0;
  return () => {
    const n = count++;
    const id = ids[(n * 7919) % ids.length];
    const turn = (n + Math.floor(n / clients)) % 10;
    if (turn < 4) return ["gatherContext", { paths: [fileOf(workspace, n)], limit: 60 }];
    if (turn < 7) return ["getEntry", { id }];
    if (turn < 8) return ["search", { query: word(10_000 + (n % 10_000)), limit: 20 }];
    if (turn < 9) return ["listRefreshes", { limit: 10 }];
    if (n % 3 === 0)
      return [
        "createEntry",
        { kind: "memory", node_path: folderOf(n % workspace.groups), title: `New ${n}`, content: words(60) },
      ];
    if (n % 3 === 1) return ["updateEntry", { id, content_edit: { op: "append", text: words(3) } }];
    return ["requestRefresh", { subject_id: id, reason: "It is old" }];
  };
}

function member(origin: string, token: string): (call: Call) => Promise<boolean> {
  const options = {
    method: "POST",
    agent: new Agent({ keepAlive: true, maxSockets: 1 }),
    headers: { authorization: `Bearer ${token}` },
  };
  return ([operation, params]) =>
    new Promise((resolve) => {
      request(`${origin}/api/v1/${operation}`, options, (reply) =>
        reply.resume().on("end", () => resolve(reply.statusCode === 200)),
      )
        .on("error", () => resolve(false))
        .end(JSON.stringify({ params, request_id: String(Math.random()) }));
    });
}

/** Sends on a fixed schedule and times each call from when it was due, so that a server which falls behind cannot slow the load. */
async function offerLoad(rate: number, send: (n: number) => Promise<boolean>): Promise<{ latencies: number[]; errors: number }> {
  const result = { latencies: [] as number[], errors: 0 };
  const calls: Promise<void>[] = [];
  const started = performance.now();
  for (let n = 0; n < rate * (warmUpSeconds + seconds); n++) {
    const due = started + (n * 1000) / rate;
    while (performance.now() < due) await pause(1);
    calls.push(
      send(n).then((ok) => {
        if (!ok) result.errors++;
        if (n >= rate * warmUpSeconds) result.latencies.push(performance.now() - due);
      }),
    );
  }
  await Promise.all(calls);
  return result;
}
