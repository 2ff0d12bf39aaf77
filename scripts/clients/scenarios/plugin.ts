import assert from "node:assert/strict";
import type { Scenario, Trial } from "../trial";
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

const both: Scenario = {
  id: "plugin-and-connect",
  only,
  source: "both",
  files: { ...turn.files, ...guardFiles, "charts/.cursorrules": `${rule}\n`, "charts/tide.ts": "draw();\n" },
  async play(trial) {
    const { client } = trial;
    trial.connect();
    const expectOnce = async (name: string) => {
      const conversation = trial.model.script([
        client.read(trial.path("charts/tide.ts")),
        client.create(trial.path("gen/new.ts"), "const isNew = true;"),
        client.shell("sed -i s/computeTotal/sumBasket/ src/cart.ts"),
      ]);
      await trial.run(conversation);
      trial.git("checkout", ".");
      for (const text of [rule, "Edit api.proto instead.", "computeTotal was renamed sumBasket"]) {
        assert.equal(conversation.counts(text).at(-1), 1, `${name}, "${text}" was sent ${conversation.counts(text)} times`);
      }
      const servers = conversation.counts("Freshet keeps this team's instructions true").at(-1);
      assert.equal(servers, 1, `${name}, the model was told of ${servers} servers`);
    };
    await expectOnce("with both");
    assert.match(diagnosis(trial), new RegExp(`^warning: It has Freshet twice.*\`freshet connect ${client.id} --remove\``));
    trial.freshet("connect", client.id, "--remove");
    await expectOnce("with the plugin alone");
    assert.match(diagnosis(trial), /^ok: [^\n]*$/);
    return "the server, a rule, a guard's refusal and the turn's question each came once, before and after doctor's advice was taken";
  },
};

export const pluginScenarios = [fromPlugin(loop), fromPlugin(guards), fromPlugin(turn), commands, both];
