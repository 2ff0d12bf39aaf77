import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { binaryPath } from "../../lib/build";
import { TeamServer } from "../../lib/server";
import { eventually } from "../../lib/waiting";
import { person, started } from "../support/teams";

async function newMember() {
  const member = person();
  const server = await started(new TeamServer(member.scratch));
  const token = server.createTeam("Shop");
  const addRule = (title, content) => server.call(token, "createEntry", { kind: "rule", title, content });
  const rule = await addRule("Retries", "Retry three times.");
  member.join(server.url, token);
  const run = (args, input = "") =>
    spawnSync(binaryPath, args, { input, cwd: member.folder, env: member.scratch.env, encoding: "utf8" });
  const hook = (session_id = randomUUID()) =>
    run(["hook"], JSON.stringify({ hook_event_name: "SessionStart", session_id, cwd: member.folder })).stdout;
  const hookSays = (text) => eventually(() => expect(hook()).toContain(text));
  return { ...member, server, token, rule, addRule, run, hook, hookSays };
}

test("with the server killed a hook still has the team's rules, and a flag raised then arrives once", async () => {
  const { server, token, rule, addRule, scratch, folder, freshet, attempt, run, hookSays } = await newMember();
  // Only hooks run here, so it is their child that fetches this.
  await addRule("Prices", "Never round a price.");
  await hookSays("Never round a price.");
  await server.stop();
  await hookSays("The team's server is offline");
  await hookSays("Retry three times.");

  const offline = { offline: true, as_of: expect.stringMatching(/^20.*Z$/) };
  const assistant = await scratch.assistant(folder, "Helper");
  expect(await assistant.call("pathrule_search", { query: "retry" })).toMatchObject({ ...offline, entries: [{ id: rule.id }] });
  const flagged = await assistant.call("pathrule_request_refresh", { subject_id: rule.id, reason: "It is five now" });
  await assistant.close();
  expect(flagged).toMatchObject({ ...offline, queued: true });
  await hookSays("It is five now");
  expect(freshet("show", rule.id)).toMatchObject({ ...offline, warnings: [{ refresh_id: flagged.refresh_id }] });
  expect(run(["context"]).stderr).toMatch(/this is from this machine's copy.*\n1 flag is queued/);
  expect(freshet("check", "--flag").refreshes[0]).toMatchObject({ queued: true });
  for (const args of [["list"], ["export"], ["export", "--format", "markdown", "--out", "out"], ["delete", rule.id]]) {
    expect((await attempt(...args)).error.code).toBe("offline");
  }

  await server.start();
  await addRule("Back", "The server is back.");
  await hookSays("The server is back.");
  const { refreshes } = freshet("refresh", "list");
  expect(refreshes.filter(({ subject_id }) => subject_id === rule.id)).toMatchObject([{ refresh_id: flagged.refresh_id }]);
  const { changes } = await server.call(token, "listChanges", { after: 0 });
  expect(changes.filter(({ action, id }) => action === "task" && id === rule.id)).toMatchObject([{ assistant: "Helper" }]);
  expect(freshet("context")).not.toHaveProperty("offline");
});

test("a hook's child that finds the token revoked erases the copy, and each conversation is told once", async () => {
  const { server, token, join, hook, hookSays } = await newMember();
  join(server.url, await server.invite(token, "leaver", "member"));
  await hookSays("Retry three times.");
  await server.call(token, "revokeMember", { email: "leaver@example.com" });
  await hookSays("freshet team leave");
  const conversation = randomUUID();
  expect(hook(conversation)).not.toMatch(/^$|Retry three times/);
  expect(hook(conversation)).toBe("");
});
