import assert from "node:assert/strict";
import type { Brief, RefreshList } from "../../../shared/protocol";
import { parseResult } from "../model";
import type { Scenario } from "../trial";

export const loop: Scenario = {
  id: "loop",
  files: {
    "AGENTS.md": "# Sessions\n\nA session lasts 30 days. See `src/auth.ts`.\n",
    "src/auth.ts": "export const days = 30;\n",
  },
  async play(trial) {
    const { client } = trial;
    trial.git("mv", "src/auth.ts", "src/session.ts");
    trial.commit();
    trial.connect();
    // On a busy machine a first hook may go out unchecked, so the history is read beforehand.
    trial.freshet("context");
    const conversation = trial.model.script([
      client.freshet("pathrule_request_refresh", { file: "AGENTS.md", heading: "Sessions", reason: "src/auth.ts has moved" }),
      (flagged) => client.freshet("pathrule_get_refresh_brief", { refresh_id: parseResult<Brief>(flagged).refresh_id }),
      (brief) => {
        const { subject, refresh_id, claim_token } = parseResult<Brief>(brief);
        const content = subject.body.replace("src/auth.ts", "src/session.ts");
        return client.freshet("pathrule_update_memory", { memory_id: subject.id, content, refresh_id, claim_token });
      },
    ]);
    await trial.run(conversation);

    assert.equal(conversation.counts("A session lasts 30 days")[0], 1, "the section is in the first request once");
    assert.equal(conversation.counts("src/auth.ts moved to src/session.ts")[0], 1, "so is its warning");
    assert.equal(trial.read("AGENTS.md"), "# Sessions\n\nA session lasts 30 days. See `src/session.ts`.\n");
    assert.equal(trial.freshet<RefreshList>("refresh", "list", "--all").refreshes[0]?.status, "applied");
    if (client.id === "claude") {
      const offered = JSON.stringify(conversation.requests[0]?.tools).match(/(?<="name":"mcp__\w*freshet__pathrule_)\w+/g);
      assert.deepEqual(offered?.sort(), ["get_context", "request_refresh"], "these two need no search");
    }
    return "it was warned of a stale section of AGENTS.md, and flagged, claimed and repaired it";
  },
};
