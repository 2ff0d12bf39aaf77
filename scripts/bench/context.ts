import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import * as path from "node:path";
import type { Context, SearchResult } from "../../shared/protocol";
import { binaryPath } from "../lib/build";
import { onPath } from "../lib/run";
import type { Scratch } from "../lib/scratch";
import { duration, median, printHeader, printRow } from "./measure";
import { folderOf, makeWorkspace, word } from "./workspace";

const entries = 100_000;

/** Times context, search and the hook on a large workspace, through the official MCP client and whole processes. */
export async function benchContext(scratch: Scratch): Promise<void> {
  const { folder, groups, importTime } = makeWorkspace(scratch, entries);
  // A stride that is prime to ten visits stale and sound folders in their true proportion.
  const fileOf = (run: number): string => `${folderOf((run * 37) % (groups - 1))}/main.ts`;
  const staleFileOf = (run: number): string => `${folderOf(run * 10)}/index.ts`;
  printHeader(`At ${entries.toLocaleString("en")} entries`, "Median");
  printRow("Import (one run)", duration(importTime));

  const client = await scratch.assistant(folder, "bench");
  const call = <Result>(name: string, input: Record<string, unknown>): Promise<Result> => client.call(`pathrule_${name}`, input);
  const context = async (file: string, user_intent?: string): Promise<Context> => {
    const result = await call<Context>("get_context", { paths: [file], user_intent });
    assert.ok(result.references_checked && result.entries.length > 0);
    return result;
  };
  scratch.freshet(folder, "context", staleFileOf(0)); // reads the history
  const stale = async (run: number): Promise<void> => assert.ok((await context(staleFileOf(run))).entries[0]?.warnings);
  const intent = (run: number): string => `please ${[2, 30, 400 + run, 3000 + run, 9000 + run].map(word).join(" the ")}`;
  printRow("`get_context`, with its warnings", duration(await median(300, (run) => context(fileOf(run)))));
  printRow("The same, on first meeting a moved path", duration(await median(100, stale)));
  printRow("`get_context` with an intent", duration(await median(100, (run) => context(fileOf(run), intent(run)))));
  for (const query of [word(15_000), word(600), "everywhere", `everywhere ${word(1)} ${word(2)}`]) {
    const time = await median(21, () => call("search", { query }));
    const matches = scratch.freshet<SearchResult>(folder, "search", query).entries.length;
    printRow(
      `Search for ${query.split(" ").length === 1 ? "a word" : "three words"} with ${matches.toLocaleString("en")} matches`,
      duration(time),
    );
  }
  await client.close();
  await benchHook(scratch, folder, fileOf);
}

async function benchHook(scratch: Scratch, cwd: string, fileOf: (run: number) => string): Promise<void> {
  const start = (program: string, args: string[], input = ""): { stdout: string; stderr: string } =>
    spawnSync(program, args, { cwd, env: scratch.env, input, encoding: "utf8" });
  const event = (run: number): string =>
    JSON.stringify({
      hook_event_name: "PostToolUse",
      session_id: `${run}`,
      cwd,
      tool_name: "Read",
      tool_input: { file_path: path.join(cwd, fileOf(run)) },
    });
  const doesNothing = onPath("true") ?? "true";
  // What it costs Node to start any program would otherwise flatter the ratio.
  const overhead = await median(100, () => start(doesNothing, []));
  const version = (await median(100, () => start(binaryPath, ["--version"]))) - overhead;
  const answer = (run: number): void => assert.match(start(binaryPath, ["hook"], event(run)).stdout, /Freshet entries for/);
  const hook = (await median(100, answer)) - overhead;
  printRow("`freshet --version`", duration(version));
  printRow("A whole `hook` process", `${duration(hook)}, ${(hook / version).toFixed(1)} times that`);

  const time = process.platform === "linux" && onPath("time");
  const peaks = time
    ? [100, 101, 110].map((run) => Number(start(time, ["--format=%M", binaryPath, "hook"], event(run)).stderr))
    : [];
  printRow(
    "Its peak memory, the most of three",
    time ? `${((Math.max(...peaks) * 1024) / 1e6).toFixed(1)} MB` : "needs GNU time",
  );
}
