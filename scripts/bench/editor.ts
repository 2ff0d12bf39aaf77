import assert from "node:assert/strict";
import { setTimeout as pause } from "node:timers/promises";
import type { EntryList } from "../../shared/protocol";
import { BackendProcess } from "../lib/backend";
import { buildVsix } from "../lib/build";
import { Editor } from "../lib/editor";
import type { Scratch } from "../lib/scratch";
import { duration, percentile, printHeader, printRow, times } from "./measure";
import { folderOf, makeWorkspace } from "./workspace";

const entries = 100_000;

/** Times what the Knowledge view asks of its backend, and how soon a real VS Code shows another process's flag. */
export async function benchEditor(scratch: Scratch): Promise<void> {
  const { folder, groups } = makeWorkspace(scratch, entries);
  const row = (name: string, samples: number[]): void =>
    printRow(name, ...[0.5, 0.95, 1].map((rank) => duration(percentile(samples, rank))));
  printHeader(`At ${entries.toLocaleString("en")} entries`, "Median", "95th percentile", "Slowest");

  const backend = await BackendProcess.start(folder, scratch.env);
  const expand = async (path: string): Promise<void> => {
    const [places, own] = await Promise.all([
      backend.call("freshet/listNodes", { path, depth: 1, children: true, compact: true, limit: 200 }),
      backend.call("freshet/listEntries", { path, exact: true, limit: 200 }),
    ]);
    assert.ok(places.nodes.length + own.entries.length > 0);
  };
  const anyPlace = (run: number): string =>
    folderOf((run * 37) % groups)
      .split("/")
      .slice(0, [1, 2, 4][run % 3])
      .join("/");
  row("The tree's first level", await times(100, () => expand("/")));
  row("An expansion", await times(300, (run) => expand(anyPlace(run))));
  await backend.stop();

  row("From another process's flag to its row in VS Code", await flagsToView(scratch, folder));
}

async function flagsToView(scratch: Scratch, folder: string): Promise<number[]> {
  await buildVsix();
  const editor = new Editor(scratch);
  const assistant = await scratch.assistant(folder, "bench");
  try {
    await editor.start();
    await editor.open({ folder });
    await editor.showSidebar();
    await editor.row("Knowledge", "p0").waitFor();
    await pause(30_000); // VS Code's own start-up indexes the folder on every core
    const samples: number[] = [];
    for (const { id } of scratch.freshet<EntryList>(folder, "list", "p1", "--limit", "30").entries) {
      const reason = `Doubt ${id}`;
      const shown = editor.page.evaluate<number>(`new Promise((resolve) => new MutationObserver((_, observer) => {
        if (document.querySelector('[aria-label*="${reason}"]')) resolve((observer.disconnect(), Date.now()));
      }).observe(document.body, { subtree: true, attributeFilter: ["aria-label"], childList: true }))`);
      await pause(1000 + Math.random() * 500); // so that flags fall evenly between the backend's polls
      const task = await assistant.call<{ refresh_id: string }>("pathrule_request_refresh", { subject_id: id, reason });
      const acknowledged = Date.now();
      samples.push((await shown) - acknowledged);
      await assistant.call("pathrule_resolve_refresh", { refresh_id: task.refresh_id, status: "rejected" });
    }
    return samples;
  } finally {
    await assistant.close();
    await editor.stop();
  }
}
