import assert from "node:assert/strict";
import * as path from "node:path";
import { binaryPath } from "../../lib/build";
import type { Scenario, Trial } from "../trial";
import { guardFiles } from "./guards";

const rule = "Never crop an axis.";
const files = { ...guardFiles, ".cursorrules": `${rule}\n`, "charts/.cursorrules": "Label every axis.\n" };

/** Runs the client with `freshet` on its PATH, and then as a teammate who lacks it. */
async function withAndWithoutFreshet(trial: Trial): Promise<void> {
  const { client, scratch } = trial;
  const barePath = scratch.env.PATH;
  const script = () =>
    trial.model.script([
      client.edit(trial.path("gen/api.ts"), "const version = 1;", "const version = 2;"),
      client.create(trial.path("charts/new.ts"), "const isNew = true;"),
    ]);

  scratch.env.PATH = path.dirname(binaryPath) + path.delimiter + barePath;
  const guarded = script();
  await trial.run(guarded);
  assert.equal(trial.read("gen/api.ts"), "const version = 1;\n");
  assert.deepEqual(guarded.counts(rule), [1, 1, 1]);
  assert.deepEqual(guarded.counts("Label every axis."), [0, 0, 1]);

  scratch.env.PATH = barePath;
  const unguarded = script();
  await trial.run(unguarded);
  assert.equal(trial.read("gen/api.ts"), "const version = 2;\n");
  assert.deepEqual(unguarded.counts(rule), [0, 0, 0]);
}

export const project: Scenario = {
  id: "project",
  files,
  async play(trial) {
    trial.connect("--project");
    await withAndWithoutFreshet(trial);
    return "the repository's own hooks gave rules and held a guard, and blocked nothing with Freshet missing";
  },
};

export const claudesHooks: Scenario = {
  id: "claudes-hooks",
  only: ["copilot"],
  files,
  async play(trial) {
    trial.freshet("connect", "claude", "--project");
    await withAndWithoutFreshet(trial);
    return "the same held through the hooks that were written for Claude Code";
  },
};
