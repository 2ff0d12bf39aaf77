import assert from "node:assert/strict";
import { closeSync, fsyncSync, openSync, readFileSync, writeFileSync, writeSync } from "node:fs";
import * as path from "node:path";
import type { Entry, SearchResult } from "../../shared/protocol";
import { Assistant } from "../lib/assistant";
import type { Scratch } from "../lib/scratch";
import { fromNpm } from "../lib/tools";
import { duration, median, printHeader, printRow } from "./measure";
import { folderOf, prose, type Workspace, word } from "./workspace";

const peerVersion = "2026.8.31";

/** Times Freshet beside the protocol's reference memory server, holding the same entries. */
export async function benchPeer(scratch: Scratch, workspace: Workspace): Promise<void> {
  const graph = path.join(scratch.dir, "graph.jsonl");
  const entities = readFileSync(workspace.file, "utf8")
    .split("\n")
    .map((line, i) => {
      const { title, kind, content }: Entry = JSON.parse(line);
      return JSON.stringify({ type: "entity", name: `${title} ${i}`, entityType: kind, observations: [content] });
    });
  writeFileSync(graph, entities.join("\n"));
  const command = path.join(fromNpm("@modelcontextprotocol/server-memory", peerVersion), "mcp-server-memory");
  const startPeer = (): Promise<Assistant> =>
    Assistant.start("bench", { command, env: { ...scratch.env, MEMORY_FILE_PATH: graph }, stderr: "ignore" });
  const startOurs = (): Promise<Assistant> => scratch.assistant(workspace.folder, "bench");
  const row = (name: string, ours: number, theirs: number): void =>
    printRow(name, duration(ours), duration(theirs), (theirs / ours).toFixed(1));
  printHeader("Median at 10,000 entries", "Freshet", `server-memory ${peerVersion}`, "Times faster");

  const [ours, theirs, words] = [await startOurs(), await startPeer(), prose()];
  const query = word(15_000);
  const searchOurs = async (client: Assistant): Promise<void> =>
    assert.ok((await client.call<SearchResult>("pathrule_search", { query })).entries.length > 0);
  const searchTheirs = async (client: Assistant): Promise<void> =>
    assert.match(await client.text("search_nodes", { query }), new RegExp(query));
  row(
    "Write",
    await median(100, (run) =>
      ours.call("pathrule_write_memory", { node_path: folderOf(run), title: `Peer ${run}`, content: words(60) }),
    ),
    await median(100, (run) =>
      theirs.text("create_entities", { entities: [{ name: `Peer ${run}`, entityType: "memory", observations: [words(60)] }] }),
    ),
  );
  const matches = scratch.freshet<SearchResult>(workspace.folder, "search", query).entries.length;
  row(`Search with ${matches} matches`, await median(100, () => searchOurs(ours)), await median(100, () => searchTheirs(theirs)));
  await Promise.all([ours.close(), theirs.close()]);

  const fromStart = async (start: () => Promise<Assistant>, ask?: (client: Assistant) => Promise<void>): Promise<number> => {
    const clients: Assistant[] = [];
    const time = await median(15, async () => {
      const client = await start();
      clients.push(client);
      await ask?.(client);
    });
    await Promise.all(clients.map((client) => client.close()));
    return time;
  };
  row("From start to the answer to `initialize`", await fromStart(startOurs), await fromStart(startPeer));
  row(
    "From start to the answer to that search",
    await fromStart(startOurs, searchOurs),
    await fromStart(startPeer, searchTheirs),
  );

  const file = openSync(path.join(scratch.dir, "flushed"), "w");
  const flush = await median(100, () => {
    writeSync(file, Buffer.alloc(4096), 0, 4096, 0);
    fsyncSync(file);
  });
  closeSync(file);
  console.log(`\nFlushing one page to this disk takes ${duration(flush)}.`);
}
