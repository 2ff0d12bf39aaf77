import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import type { Scenario } from "../trial";

const settings = {
  guards: [
    { globs: ["gen/**"], message: "Edit api.proto instead." },
    { globs: ["**/*.ts"], forbid: "console\\.log\\(", action: "ask", message: "Use the logger." },
  ],
};

export const guardFiles = {
  ".freshet/config.json": `${JSON.stringify(settings)}\n`,
  "gen/api.ts": "const version = 1;\n",
  "app.ts": "start();\n",
};

export const guards: Scenario = {
  id: "guards",
  files: guardFiles,
  async play(trial) {
    const { client } = trial;
    trial.connect();
    const conversation = trial.model.script([
      client.edit(trial.path("gen/api.ts"), "const version = 1;", "const version = 2;"),
      client.create(trial.path("gen/new.ts"), "const isNew = true;"),
      client.edit(trial.path("app.ts"), "start();", "console.log(1);"),
      client.edit(trial.path(".freshet/config.json"), JSON.stringify(settings), "{}"),
      client.edit(trial.path("app.ts"), "start();", "start(1);"),
    ]);
    await trial.run(conversation);

    const [edited = "", created = "", asked = "", unguarded = ""] = conversation.results;
    assert.match(edited, /Edit api\.proto instead/);
    assert.match(created, /Edit api\.proto instead/);
    assert.match(asked, /Use the logger/);
    assert.match(unguarded, /a person must approve/);
    assert.equal(existsSync(trial.path("gen/new.ts")), false);
    assert.deepEqual(
      Object.keys(guardFiles).map((file) => trial.read(file)),
      Object.values({ ...guardFiles, "app.ts": "start(1);\n" }),
    );
    const asking = /cannot ask/.test(asked)
      ? "is a denial, since it cannot ask"
      : "was refused, since nobody was there to answer";
    return `guarded files stayed unedited and the model was told why, while another edit went through; "ask" ${asking}`;
  },
};
