import assert from "node:assert/strict";
import type { Scenario } from "../trial";

const skill = (name: string, keys = ""): string => `---\nname: ${name}\ndescription: Does ~${name}~.\n${keys}---\nSteps.\n`;

/** Each file's text is its own name between marks that no client escapes. */
const marked = (file: string): string => `Mind ~${file}~.\n`;

const alwaysOn = ["CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md", ".claude/rules/all.md", ".cursorrules"];
const inFolder = ["web/AGENTS.md", "web/CLAUDE.md", "web/GEMINI.md"];
const withGlobs = {
  ".claude/rules/ts.md": 'paths: ["**/*.ts"]',
  ".github/instructions/ts.instructions.md": 'applyTo: "**/*.ts"',
  ".cursor/rules/ts.mdc": "globs: **/*.ts",
};

const ownFiles: Record<string, string[]> = {
  claude: ["CLAUDE.md", ".claude/rules/all.md"],
  gemini: ["GEMINI.md"],
  copilot: ["CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md", ".claude/rules/all.md"],
};

export const formats: Scenario = {
  id: "formats",
  files: {
    ...Object.fromEntries(["AGENTS.md", ...alwaysOn, ...inFolder].map((file) => [file, marked(file)])),
    ...Object.fromEntries(Object.entries(withGlobs).map(([file, keys]) => [file, `---\n${keys}\n---\n${marked(file)}`])),
    ".cursor/skills/wipe-staging/SKILL.md": skill("wipe-staging", "disable-model-invocation: true\n"),
    ".cursor/skills/draw-charts/SKILL.md": skill("draw-charts"),
    "web/page.ts": "const title = 1;\n",
  },
  async play(trial) {
    const { client } = trial;
    trial.connect();
    const page = trial.path("web/page.ts");
    const conversation = trial.model.script([client.read(page), client.shell("wc -l web/page.ts"), client.read(page)]);
    await trial.run(conversation);

    const sent = (file: string): string => `${file} ${conversation.counts(`~${file}~`)}`;
    for (const file of ["AGENTS.md", ...alwaysOn]) {
      const isMeant = file === "AGENTS.md" || ownFiles[client.id]?.includes(file);
      assert.equal(sent(file), `${file} ${isMeant ? "1,1,1,1" : "0,0,0,0"}`);
    }
    for (const file of [...inFolder, ...Object.keys(withGlobs)]) assert.equal(sent(file), `${file} 0,1,1,1`);
    assert.ok(conversation.counts("~draw-charts~")[0], "another assistant's skill is offered");
    assert.equal(conversation.counts("~wipe-staging~").at(-1), 0, "a manual skill is not");
    return "of twelve files for five assistants, its own and the scoped ones came once each, and others' always-on files did not";
  },
};
