import assert from "node:assert/strict";
import { endTurn } from "../model";
import type { Scenario } from "../trial";

const line = "Prices are added up by `computeTotal`.";
const mended = "Prices are added up by `sumBasket`.";

export const turn: Scenario = {
  id: "turn",
  only: ["claude", "codex", "gemini", "copilot"],
  files: {
    "CLAUDE.md": `# Cart\n\n${line}\n`,
    "src/cart.ts": "export function computeTotal(prices: number[]) {\n  return prices.reduce((a, b) => a + b, 0);\n}\n",
  },
  async play(trial) {
    const { client } = trial;
    trial.connect();
    const conversation = trial.model.script([
      // It fails after the edit, as a command that goes on to run tests may.
      client.shell("sed -i s/computeTotal/sumBasket/ src/cart.ts && false"),
      endTurn,
      client.read(trial.path("CLAUDE.md")),
      client.edit(trial.path("CLAUDE.md"), line, mended),
    ]);
    await trial.run(conversation);

    const told = conversation.counts("CLAUDE.md:3: computeTotal was renamed sumBasket").map((count) => count > 0);
    assert.deepEqual(told, [false, false, true, true, true], "it is told when it first stops, and its second stop is the last");
    assert.equal(trial.read("CLAUDE.md"), `# Cart\n\n${mended}\n`);
    return "it renamed a function that CLAUDE.md names, was told before it stopped, and mended the line";
  },
};
