import { Postgres } from "../lib/postgres";
import type { Scratch } from "../lib/scratch";
import { TeamServer } from "../lib/server";
import { type Call, Member, offerLoad } from "./load";
import { duration, median, percentile, printHeader, printRow, watchCores } from "./measure";
import { targets, type Verdicts } from "./targets";
import { fileOf, folderOf, makeRepository, prose, type Workspace, word } from "./workspace";

const clients = 200;
const warmUpSeconds = 5;
const seconds = 30;

interface Run {
  scratch: Scratch;
  workspace: Workspace;
  verdicts: Verdicts;
  /** Requests a second in all, one round for each. With none, a database gets one round at its target. */
  rates: number[];
}

/** Loads a server from members with a token and a connection each. */
export async function benchTeam(scratch: Scratch, verdicts: Verdicts, rates: number[]): Promise<void> {
  const run = { scratch, verdicts, rates, workspace: makeRepository(scratch, 100_000) };
  const postgres = await Postgres.create();
  printHeader(
    "Database",
    "Import",
    "Requests a second",
    "Median",
    "99th percentile",
    "Slowest",
    "Errors",
    "Cores busy",
    "Target",
  );
  try {
    await benchServer("SQLite", new TeamServer(scratch), run);
    await benchServer("PostgreSQL", new TeamServer(scratch, postgres.url), run);
  } finally {
    await postgres.remove();
  }
}

async function benchServer(name: keyof typeof targets.rates, server: TeamServer, run: Run): Promise<void> {
  const { scratch, workspace, verdicts } = run;
  const rates = run.rates.length > 0 ? run.rates : [targets.rates[name]];
  await server.start();
  try {
    const owner = server.createTeam("Bench");
    scratch.join(workspace.folder, server.url, owner);
    const importTime = await median(1, () => scratch.freshet(workspace.folder, "import", workspace.file));
    const members: Member[] = [];
    for (let i = 0; i < clients; i++)
      members.push(new Member(new URL(server.url), await server.invite(owner, `member${i}`, "member")));
    const ids = (await server.call(owner, "listEntries", { limit: 20_000 })).entries.map(({ id }) => id);
    const nextCall = mix(workspace, ids);
    for (const rate of rates) {
      const busyShare = watchCores();
      const { latencies, errors } = await offerLoad(
        { rate, warmUpSeconds, seconds },
        async (n) => members[n % clients]?.call(nextCall()) ?? false,
      );
      const times = [0.5, 0.99, 1].map((rank) => duration(percentile(latencies, rank)));
      const isMet = errors === 0 && percentile(latencies, 0.99) < targets.p99Milliseconds;
      const target = rate <= targets.rates[name] ? verdicts.cell(name, `${targets.p99Milliseconds} ms`, isMet) : "none";
      printRow(name, duration(importTime), rate, ...times, errors, `${(100 * busyShare()).toFixed(0)}%`, target);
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
