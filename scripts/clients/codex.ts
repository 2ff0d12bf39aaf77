import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { promisify } from "node:util";
import type { Brief, History, RefreshList } from "../../shared/protocol";
import type { Scratch } from "../lib/scratch";
import { serveScriptedModel } from "./model";

const tool = (name: string, input: object): object => ({
  namespace: "mcp__freshet",
  name: `pathrule_${name}`,
  arguments: JSON.stringify(input),
});

/** Codex puts a line of its own before a tool's result. */
function parse<Result>(output: string): Result {
  return JSON.parse(output.slice(output.indexOf('{"ok"')));
}

/** The real Codex CLI flags, claims and repairs an entry. A scripted model proves the wiring, not a real model's judgement. */
export async function tryCodex(scratch: Scratch): Promise<void> {
  const folder = scratch.demo();
  const model = await serveScriptedModel([
    () => ({ name: "exec_command", arguments: JSON.stringify({ cmd: "cat src/billing/invoice.ts" }) }),
    () => tool("request_refresh", { file: "AGENTS.md", heading: "Sessions", reason: "src/auth.ts has moved" }),
    (flagged) => tool("get_refresh_brief", { refresh_id: parse<Brief>(flagged).refresh_id }),
    (output) => {
      const { subject, refresh_id, claim_token } = parse<Brief>(output);
      const content = subject.body.replace("src/auth.ts", "src/auth/session.ts");
      return tool("update_memory", { memory_id: subject.id, content, refresh_id, claim_token });
    },
  ]);
  // Only the model is set up by hand. All that concerns Freshet is written by connect.
  mkdirSync(path.join(scratch.home, ".codex"));
  writeFileSync(
    path.join(scratch.home, ".codex", "config.toml"),
    `model = "scripted"\nmodel_provider = "scripted"\n\n[model_providers.scripted]\nname = "Scripted"\nbase_url = "${model.url}"\nwire_api = "responses"\n`,
  );
  scratch.freshet(folder, "import");
  scratch.freshet(folder, "add", "rule", "--title", "Tides", "--content", "Give every height in metres.");
  scratch.freshet(folder, "connect");

  // These two stand in for the person: who approves each tool call, and who trusts the hooks once in /hooks.
  const consent = ["-c", 'mcp_servers.freshet.default_tools_approval_mode="approve"', "--dangerously-bypass-hook-trust"];
  const { FRESHET_HOME, ...bareEnv } = scratch.env;
  const codex = promisify(execFile)("codex", ["exec", ...consent, "Tidy the notes"], {
    cwd: folder,
    env: bareEnv,
    timeout: 90_000,
  });
  codex.child.stdin?.end();
  await codex.finally(model.close);

  const [opening, afterReading, last] = [0, 1, -1].map((i) => JSON.stringify(model.requests.at(i)?.input));
  const times = (sent: string | undefined, phrase: string): number => (sent ?? "").split(phrase).length - 1;
  assert.equal(times(opening, "Give every height in metres."), 1, "the opening context has the rule");
  assert.equal(times(opening, "Refresh tasks waiting: 0"), 1, "it says how many tasks wait");
  assert.equal(times(opening, "A session lasts 30 days"), 1, "AGENTS.md, which Codex loads, is not sent twice");
  assert.equal(times(opening, "src/auth.ts moved to src/auth/session.ts"), 1, "its warning is sent");
  assert.deepEqual(
    [opening, afterReading].map((sent) => times(sent, "Never refund more")),
    [0, 1],
    "a folder's rules come with its file",
  );
  assert.equal(times(last, "Give every height in metres."), 1, "an entry goes once");
  console.log("The hook's context reached the model: at the start, and after a file was read.");

  const [task] = scratch.freshet<RefreshList>(folder, "refresh", "list", "--all").refreshes;
  assert.equal(task?.status, "applied");
  const { current, versions } = scratch.freshet<History>(folder, "history", task.subject_id);
  assert.match(current.content ?? "", /src\/auth\/session\.ts/);
  console.log(`The entry was flagged, claimed and repaired by "${versions[0]?.assistant}".`);
}
