import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import * as path from "node:path";
import type { Context, SearchResult } from "../../shared/protocol";
import { binaryPath } from "../lib/build";
import { onPath } from "../lib/run";
import type { Scratch } from "../lib/scratch";
import { duration, median, megabytes, peakMemory, printHeader, printRow } from "./measure";
import { fileOf, folderOf, makeWorkspace, type Workspace, word } from "./workspace";

const entries = 100_000;

/** Times context, search and the hook on a large workspace, through the official MCP client and whole processes. */
export async function benchContext(scratch: Scratch): Promise<void> {
  const workspace = makeWorkspace(scratch, entries);
  const { folder } = workspace;
  const staleFileOf = (run: number): string => `${folderOf(run * 10)}/index.ts`;
  printHeader(`At ${entries.toLocaleString("en")} entries`, "Median");

  const client = await scratch.assistant(folder, "bench");
  const call = <Result>(name: string, input: Record<string, unknown>): Promise<Result> => client.call(`pathrule_${name}`, input);
  const context = async (file: string, user_intent?: string): Promise<Context> => {
    const result = await call<Context>("get_context", { paths: [file], user_intent });
    assert.ok(result.references_checked && result.entries.length > 0);
    return result;
  };
  const stale = async (run: number): Promise<void> => assert.ok((await context(staleFileOf(run))).entries[0]?.warnings);
  const intent = (run: number): string => `please ${[2, 30, 400 + run, 3000 + run, 9000 + run].map(word).join(" the ")}`;
  printRow("`get_context`, with its warnings", duration(await median(300, (run) => context(fileOf(workspace, run)))));
  printRow("The same, on first meeting a moved path", duration(await median(100, stale)));
  printRow("`get_context` with an intent", duration(await median(100, (run) => context(fileOf(workspace, run), intent(run)))));
  for (const query of [word(15_000), word(600), "everywhere", `everywhere ${word(1)} ${word(2)}`]) {
    const time = await median(21, () => call("search", { query }));
    const matches = scratch.freshet<SearchResult>(folder, "search", query).entries.length;
    printRow(
      `Search for ${query.split(" ").length === 1 ? "a word" : "three words"} with ${matches.toLocaleString("en")} matches`,
      duration(time),
    );
  }
  await client.close();
  await benchHook(scratch, workspace);
}

async function benchHook(scratch: Scratch, workspace: Workspace): Promise<void> {
  const cwd = workspace.folder;
  const start = (program: string, args: string[], input = ""): { stdout: string; stderr: string } =>
    spawnSync(program, args, { cwd, env: scratch.env, input, encoding: "utf8" });
  const event = (run: number): string =>
    JSON.stringify({
      hook_event_name: "PostToolUse",
      session_id: `${run}`,
      cwd,
      tool_name: "Read",
      tool_input: { file_path: path.join(cwd, fileOf(workspace, run)) },
    });
  const doesNothing = onPath("true") ?? "true";
  // What it costs Node to start any program would otherwise flatter the ratio.
  const overhead = await median(100, () => start(doesNothing, []));
  const version = (await median(100, () => start(binaryPath, ["--version"]))) - overhead;
  const answer = (run: number): void => assert.match(start(binaryPath, ["hook"], event(run)).stdout, /additionalContext/);
  const hook = (await median(100, answer)) - overhead;
  printRow("`freshet --version`", duration(version));
  printRow("A whole `hook` process", `${duration(hook)}, ${(hook / version).toFixed(1)} times that`);
  const peaks = [100, 101, 110].map((run) => peakMemory(binaryPath, ["hook"], { cwd, env: scratch.env, input: event(run) }));
  printRow("Its peak memory, the most of three", megabytes(Math.max(...peaks)));
}
