import assert from "node:assert/strict";
import type { Conversation } from "../model";
import type { Scenario } from "../trial";

const root = { inFile: "Never guess a height.", stored: "Give heights in metres." };
const billing = { inFile: "Never refund twice.", stored: "Keep amounts in cents." };
const charts = { inFile: "Never crop an axis.", stored: "Label every axis." };
const maps = { stored: "Put north at the top." };

/** Asserts that each rule is in no request before one, and from then on in each exactly once. */
function arrive(conversation: Conversation, request: number, rules: Record<string, string>): void {
  for (const rule of Object.values(rules)) {
    const expected = conversation.requests.map((_, i) => (i < request ? 0 : 1));
    assert.ok(request < expected.length, `there was no request ${request}`);
    assert.deepEqual(
      conversation.counts(rule),
      expected,
      `"${rule}" was sent ${conversation.counts(rule)} times, not ${expected}`,
    );
  }
}

export const rules: Scenario = {
  id: "rules",
  files: {
    "AGENTS.md": `# Heights\n\n${root.inFile}\n`,
    "billing/AGENTS.md": `# Refunds\n\n${billing.inFile}\n`,
    "billing/invoice.ts": "const total = 1;\n",
    "charts/AGENTS.md": `# Axes\n\n${charts.inFile}\n`,
    "charts/tide.ts": "const height = 1;\n",
    "maps/coast.ts": "const scale = 1;\n",
  },
  async play(trial) {
    const { client, model } = trial;
    for (const [folder, { stored }] of Object.entries({ "/": root, "/billing": billing, "/charts": charts, "/maps": maps })) {
      trial.freshet("add", "rule", "--path", folder, "--title", `Rule of ${folder}`, "--content", stored);
    }
    trial.connect();
    const invoice = trial.path("billing/invoice.ts");
    const subagent = model.script([client.read(invoice), client.read(invoice), ...(client.handBack ?? [])]);
    const turns = [
      client.read(invoice),
      client.edit(invoice, "const total = 1;", "const total = 2;"),
      client.shell("head -n 5 charts/tide.ts billing/invoice.ts"),
      ...client.delegate(subagent.prompt),
      client.read(invoice),
    ];
    const main = model.script(turns, "See (maps/coast.ts:1)");
    await trial.run(main);

    assert.equal(trial.read("billing/invoice.ts"), "const total = 2;\n");
    arrive(main, 0, root);
    arrive(main, 0, maps);
    arrive(main, 1, billing);
    arrive(main, 3, charts);
    // A subagent may have the root's file from its client, and the stored rule only with its first tool.
    const late = client.startsSubagentsUnseen ? 1 : 0;
    arrive(subagent, late, root);
    arrive(subagent, 1, billing);
    return (
      "root rules came once at the start, and a folder's once with a prompt, a read or a shell command; " +
      `a subagent had each once, the root's ${late ? "with its first tool" : "at its start"}`
    );
  },
};
