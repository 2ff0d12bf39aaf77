import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync } from "node:fs";
import * as path from "node:path";
import { createInterface } from "node:readline";
import { binaryPath } from "../../lib/build";
import type { Client } from "../client";
import { install, type Scenario, type Trial } from "../trial";
import { guardFiles, guards } from "./guards";
import { loop } from "./loop";
import { turn } from "./turn";

const only = ["claude", "codex", "gemini"];

/** The same scenario, with the client's own plugin and no `connect`. */
function fromPlugin(scenario: Scenario): Scenario {
  return { ...scenario, id: `plugin-${scenario.id}`, only, source: "plugin" };
}

function diagnosis(trial: Trial): string {
  const { checks } = trial.freshet<{ checks: Record<string, string>[] }>("doctor");
  const own = checks.filter(({ subject }) => subject === trial.client.name);
  return own.map(({ status, message, fix = "" }) => `${status}: ${message} ${fix}`).join("\n");
}

const commands: Scenario = {
  id: "plugin-commands",
  only,
  source: "plugin",
  files: { "AGENTS.md": "# Tides\n\nHeights are in metres.\n" },
  async play(trial) {
    trial.connect();
    const prompts = { audit: "Audit this repository's instructions against", repair: "Repair this repository's stale knowledge" };
    for (const [name, prompt] of Object.entries(prompts)) {
      const conversation = trial.model.scriptFor(prompt, []);
      await trial.run({ prompt: trial.plugin.command(name) });
      assert.deepEqual(conversation.counts(prompt), [1], `${name} gave the model its prompt`);
    }
    const unasked = trial.model.script([]);
    await trial.run(unasked);
    assert.doesNotMatch(unasked.latest, /freshet:(audit|repair)/, "a conversation pays nothing for the commands");

    assert.match(diagnosis(trial), /^ok: .* starts, with \d+ tools\. $/);
    assert.deepEqual(trial.freshet<{ steps: unknown[] }>("connect", trial.client.id).steps, []);
    return "its commands for audit and repair reached the model only when typed, doctor found it sound, and connect added nothing";
  },
};

const rule = "Never crop an axis.";

/** Records what a person's yes in /hooks would, for each hook that Codex lists. */
async function trustHooksInCodex({ client, scratch, repository }: Trial): Promise<void> {
  const server = spawn(install(client), ["app-server"], { cwd: repository, env: scratch.env, stdio: ["pipe", "pipe", "ignore"] });
  const closed = once(server, "close");
  const send = (message: object) => server.stdin.write(`${JSON.stringify(message)}\n`);
  send({ id: 1, method: "initialize", params: { clientInfo: { name: "trial", version: "1" } } });
  send({ id: 2, method: "hooks/list", params: { cwds: [repository] } });
  for await (const line of createInterface(server.stdout)) {
    const { id, result } = JSON.parse(line);
    if (id !== 2) continue;
    server.stdin.end();
    for (const { key, currentHash } of result.data[0].hooks) {
      const trust = `\n[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"\n`;
      appendFileSync(path.join(scratch.home, ".codex", "config.toml"), trust);
    }
  }
  await closed;
}

/** How often each thing that Freshet says stood in the last request. */
async function timesSaid(trial: Trial, tool: Client["freshet"]): Promise<number[]> {
  const { client } = trial;
  const conversation = trial.model.script([
    tool("pathrule_get_tree", {}),
    client.read(trial.path("charts/tide.ts")),
    client.create(trial.path("gen/new.ts"), "const isNew = true;"),
    client.shell("sed -i s/computeTotal/sumBasket/ src/cart.ts"),
  ]);
  await trial.run(conversation);
  trial.git("checkout", ".");
  assert.match(conversation.results[0] ?? "", /"ok":true/);
  const server = "Freshet keeps this team's instructions true";
  const said = [server, rule, "Edit api.proto instead", "CLAUDE.md:3: computeTotal was renamed sumBasket"];
  return said.map((text) => conversation.counts(text).at(-1) ?? 0);
}

const both: Scenario = {
  id: "plugin-and-connect",
  only,
  source: "both",
  files: { ...turn.files, ...guardFiles, "charts/.cursorrules": `${rule}\n`, "charts/tide.ts": "draw();\n" },
  async play(trial) {
    const { id } = trial.client;
    trial.connect();
    if (id === "codex") await trustHooksInCodex(trial);
    assert.deepEqual(await timesSaid(trial, trial.connectedTool), [1, 1, 1, 1]);
    assert.match(diagnosis(trial), new RegExp(`^warning: It has Freshet twice.*\`freshet connect ${id} --remove\``));

    trial.freshet("connect", id, "--remove");
    assert.deepEqual(await timesSaid(trial, trial.plugin.freshet ?? trial.connectedTool), [1, 1, 1, 1]);
    assert.match(diagnosis(trial), /^ok: [^\n]*$/);
    return "the server, a rule, a guard's refusal and the turn's question each came once, before and after doctor's advice was taken";
  },
};

const besideProject: Scenario = {
  ...both,
  id: "plugin-and-project",
  source: "plugin",
  async play(trial) {
    const { client, scratch } = trial;
    trial.connect();
    trial.freshet("connect", client.id, "--project");
    trial.commit();
    // In Codex the repository's server replaces the plugin's, even if it cannot start.
    if (client.id !== "codex") assert.deepEqual(await timesSaid(trial, client.freshet), [1, 1, 1, 1]);

    scratch.env.PATH = path.dirname(binaryPath) + path.delimiter + scratch.env.PATH;
    if (client.id === "codex") await trustHooksInCodex(trial);
    assert.deepEqual(await timesSaid(trial, trial.connectedTool), [1, 1, 1, 1]);
    return `each came once beside a repository's own settings${client.id === "codex" ? "" : ", even with no freshet on PATH"}`;
  },
};

export const pluginScenarios = [fromPlugin(loop), fromPlugin(guards), fromPlugin(turn), commands, both, besideProject];
