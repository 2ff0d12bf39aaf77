import assert from "node:assert/strict";
import type { Audited } from "../../../shared/protocol";
import { type Conversation, endTurn, parseResult, type Turn } from "../model";
import type { Scenario, Trial } from "../trial";
import { turn } from "./turn";

const claim = "A session lasts a month.";
const advice = "Prefer small commits.";
const cited = "export const days = 30;";
const uncited = "export const cookie = 1;";
const files = {
  "AGENTS.md": `# Sessions\n\n${claim}\n\n${advice}\n`,
  "src/session.ts": `${uncited}\n\nexport const isSecure = true;\n\n${cited}\n`,
};
const heading = "You changed the code that these statements were verified against";

function states(trial: Trial): Record<string, string> {
  const { statements } = trial.freshet<Audited>("audit", "--all");
  return Object.fromEntries(statements.map(({ text, state }) => [text, state]));
}

function edit({ client, repository }: Trial, line: string, replacement: string): Turn[] {
  const file = `${repository}/src/session.ts`;
  return [client.read(file), client.edit(file, line, replacement)];
}

/** Gives both statements a verdict, by the ids that the audit lists. It returns the claim's. */
async function verifyAll(trial: Trial): Promise<string> {
  const { client } = trial;
  const idOf = (page: string, text: string) => parseResult<Audited>(page).statements.find((s) => s.text === text)?.id ?? "";
  const conversation = trial.model.script([
    client.freshet("freshet_audit", {}),
    (page) =>
      client.freshet("freshet_verify", {
        verdicts: [
          { id: idOf(page, claim), verdict: "true", cites: ["src/session.ts:5"] },
          { id: idOf(page, advice), verdict: "advice" },
        ],
      }),
  ]);
  await trial.run(conversation);
  assert.deepEqual(states(trial), { [claim]: "verified", [advice]: "advice" });
  assert.equal(conversation.requests.length, 3, "an audit's own turn is not continued");
  return idOf(conversation.results[0] ?? "", claim);
}

/** Changes the cited line, and answers with the id that it is then told. A client that is not asked has to look. */
async function changeAndAnswer(trial: Trial, id: string, isAsked: boolean): Promise<void> {
  const { client } = trial;
  let stateWhenTold: string | undefined;
  let told = "";
  const conversation: Conversation = trial.model.script([
    ...edit(trial, cited, "export const days = 31;"),
    isAsked ? endTurn : client.freshet("freshet_check", { since: "HEAD" }),
    (result) => {
      stateWhenTold = states(trial)[claim];
      told = isAsked ? (conversation.latest.split(heading)[1] ?? "") : result;
      return client.freshet("freshet_verify", { verdicts: [{ id: told.match(/\bs[0-9a-f]{11,}/)?.[0], verdict: "true" }] });
    },
  ]);
  await trial.run(conversation);
  assert.equal(stateWhenTold, "changed");
  const call = isAsked ? ["one call of freshet_verify", '"verdict": "true"'] : [];
  for (const part of [id, claim, "src/session.ts:5", ...call]) assert.ok(told.includes(part), `${part} is not in: ${told}`);
  assert.equal(conversation.requests.length, 5, "it stops after its answer");
  assert.equal(states(trial)[claim], "verified");
}

async function changeElsewhere(trial: Trial): Promise<void> {
  const conversation = trial.model.script(edit(trial, uncited, "export const cookie = 2;"));
  await trial.run(conversation);
  assert.match(trial.read("src/session.ts"), /cookie = 2/);
  assert.deepEqual(conversation.counts(heading), [0, 0, 0], "the next turn is asked nothing");
  assert.equal(states(trial)[claim], "verified");
}

export const audit: Scenario = {
  id: "audit",
  files,
  async play(trial) {
    const isAsked = turn.only?.includes(trial.client.id) ?? true;
    trial.connect();
    const id = await verifyAll(trial);
    trial.commit();
    await changeAndAnswer(trial, id, isAsked);
    await changeElsewhere(trial);
    const how = isAsked ? "was asked before it stopped" : "found the question with freshet_check";
    return `it verified a statement, changed the cited line, ${how}, and answered in one call`;
  },
};

export const auditWith: Scenario = {
  id: "audit-with",
  // Codex first asks its user questions, and shows them only in a full terminal.
  only: ["claude", "gemini", "copilot", "opencode"],
  files,
  async play(trial) {
    const { client } = trial;
    trial.connect();
    // The prompt may be sent before Freshet's server has started. A search waits for it.
    const search = client.searchTools ? [client.searchTools("freshet_audit")] : [];
    let conversation!: Conversation;
    const played = new Promise<void>((resolve) => {
      const opening = "Audit this repository's instructions against its code";
      conversation = trial.model.scriptFor(opening, [...search, () => void resolve()]);
    });
    await trial.inTerminal(`freshet audit --with ${client.id} AGENTS.md`, played);

    for (const part of ['freshet_audit: ["/AGENTS.md"]', `freshet connect ${client.id}`]) {
      assert.ok(conversation.latest.includes(part), `the prompt lacks ${part}`);
    }
    const { name } = client.freshet("freshet_audit", {});
    assert.ok(conversation.latest.split("\n").includes(name), `the model is not offered ${name}`);
    return "`freshet audit --with` started it in a terminal, and the model got the prompt and the tool";
  },
};
