import { copyFileSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import type { Entry, Refresh } from "../shared/protocol";
import { BackendProcess } from "./lib/backend";
import { buildBinary } from "./lib/build";
import { Advice, main, root, version } from "./lib/run";
import { Scratch } from "./lib/scratch";
import { TeamServer } from "./lib/server";

/** Uses every kind of entry, version and task. */
async function fill(scratch: Scratch, folder: string): Promise<void> {
  const freshet = <Result>(...args: string[]): Result => scratch.freshet(folder, ...args);
  const add = (kind: string, title: string, ...flags: string[]): string =>
    freshet<Entry>("add", kind, "--title", title, "--content", "It retries.\n\n用户登录", ...flags).id;
  const flag = (id: string, reason: string): string => freshet<Refresh>("refresh", "request", id, "--reason", reason).refresh_id;
  writeFileSync(path.join(folder, "GEMINI.md"), "## Tides\n\nThey are in feet.\n\n## Ports\n\nThere are two.\n");
  freshet("edit", "GEMINI.md:1", "--content", "They are in metres.", "--refresh", flag("GEMINI.md:1", "A section, repaired"));
  flag("GEMINI.md:5", "A section, waiting");
  freshet("move", "AGENTS.md", "src/billing/AGENTS.md", "--to-store");
  const rule = add("rule", "Işık", "--priority", "high", "--glob", "**/*.ts");
  freshet("edit", rule, "--content", "Repaired.", "--refresh", flag(rule, "Repaired, then reverted"));
  freshet("revert", rule, "--to", "1");
  freshet("edit", rule, "--path", "src");
  flag(rule, "A second report");
  const skill = add("skill", "Release", "--description", "When asked to ship", "--activation", "on_request");
  freshet("refresh", "resolve", flag(skill, "Rejected"), "--status", "rejected", "--note", "Still true");
  freshet("refresh", "claim", flag(skill, "Claimed"));
  const [deleted, purged] = [add("memory", "Deleted"), add("memory", "Purged")];
  flag(deleted, "Superseded");
  freshet("delete", deleted, purged);
  const backend = await BackendProcess.start(folder, scratch.env);
  await backend.call("freshet/purgeEntries", { ids: [purged], confirmed: true });
  await backend.stop();
}

// Keeps what this release stores, for every later one to open.
main(async () => {
  const kept = path.join(root, "server", "internal", "testkit", "proof", "testdata", version);
  if (existsSync(kept)) throw new Advice(`${kept} is there already, and a release's fixtures never change.`);
  buildBinary();
  mkdirSync(kept, { recursive: true });
  const scratch = new Scratch();
  const folder = scratch.demo();
  await fill(scratch, folder);
  const exported = path.join(kept, "export.jsonl");
  scratch.freshet(folder, "export", "--out", exported);
  const [local] = scratch.freshet<{ workspaces: { database: string }[] }>(folder, "workspace", "list").workspaces;
  copyFileSync(local?.database ?? "", path.join(kept, "workspace.db"));

  const server = await new TeamServer(scratch).start();
  const token = server.createTeam("Fixture");
  scratch.join(folder, server.url, token);
  scratch.freshet(folder, "import", exported);
  await server.stop("SIGTERM");
  copyFileSync(server.database, path.join(kept, "team.db"));
  writeFileSync(path.join(kept, "team-token.txt"), token);
  scratch.remove();
});
