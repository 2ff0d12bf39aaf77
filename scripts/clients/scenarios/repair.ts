import assert from "node:assert/strict";
import type { Brief, RefreshList } from "../../../shared/protocol";
import { parseResult } from "../model";
import type { Scenario } from "../trial";

const history = "The harbour has a long history of rope and tar.\n\n".repeat(100);
const guide = (file: string): string => `# Sessions\n\n${history}See \`${file}\`.\n\n${history}`;

export const repair: Scenario = {
  id: "repair",
  files: { "AGENTS.md": guide("src/auth.ts"), "src/auth.ts": "export const days = 30;\n" },
  async play(trial) {
    const { client } = trial;
    trial.git("mv", "src/auth.ts", "src/session.ts");
    trial.commit();
    trial.connect();
    const conversation = trial.model.script([
      client.freshet("freshet_check", { flag: true }),
      client.freshet("pathrule_list_pending_refreshes", {}),
      (list) =>
        client.freshet("pathrule_get_refresh_brief", { refresh_id: parseResult<RefreshList>(list).refreshes[0]?.refresh_id }),
      (brief) => {
        const { stale, subject, refresh_id, claim_token } = parseResult<Brief>(brief);
        const find = stale?.[0]?.text ?? "";
        const content_edit = { op: "str_replace", find, replace: find.replace("auth", "session") };
        return client.freshet("pathrule_update_memory", { memory_id: subject.id, content_edit, refresh_id, claim_token });
      },
    ]);
    await trial.run(conversation);

    assert.equal(trial.read("AGENTS.md"), guide("src/session.ts"));
    assert.equal(trial.freshet<RefreshList>("refresh", "list", "--all").refreshes[0]?.status, "applied");
    return "with no task to start from, it flagged the findings and mended one line of a long section";
  },
};
