import { writeFileSync } from "node:fs";
import * as path from "node:path";
import { chromium } from "playwright-core";
import { onTestFinished, test } from "vitest";
import { TeamServer } from "../../lib/server";
import { browser } from "../../lib/tools";
import { signIn } from "../support/console";
import { person, started } from "../support/teams";

/** An entry with some weeks of tasks behind it, for the chart. */
function storiedEntry() {
  const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();
  const task = (days) => ({
    kind: "drift",
    reason: "The release steps changed",
    flagged_by: { person: "owner@example.com" },
    created_at: daysAgo(days),
  });
  const closed = Array.from({ length: 30 }, (_, i) => 3 + ((i * i) % 73)).map((days) => ({
    ...task(days),
    status: "applied",
    closed_at: daysAgo(days - 3),
  }));
  const table =
    "| Environment | Responsibility | Configuration |\n|---|---|---|\n| Production | Whoever tags | `deploy/production.yaml` |";
  const content = `1. Run \`npm test\`.\n2. Tag the commit.\n\n${table}\n`;
  return { kind: "skill", title: "Cut a release", content, refreshes: [...closed, { ...task(9), status: "pending" }] };
}

/** A team that keeps its knowledge in files, with a task that has findings, a second report and a note. */
async function teamInFiles(server) {
  const { scratch, folder, freshet, join } = person();
  const token = server.createTeam("Tidepool");
  scratch.git(folder, "remote", "add", "origin", "git@github.com:example/tidepool.git");
  join(server.url, token);
  freshet("check", "--flag");
  const [{ refresh_id, file, line }] = freshet("refresh", "list").refreshes;
  freshet("refresh", "request", `${file}:${line + 2}`, "--reason", "I followed this, and could not find the file.");
  const lead = await server.invite(token, "lead", "admin");
  await server.call(lead, "agreeRefresh", { refresh_id, note: "Yes. Name the new place, and keep the rest." });
  return { token, taskId: refresh_id };
}

test("every page of the console, light, dark and on a phone", async () => {
  const { scratch, folder, freshet, join } = person();
  const server = await started(new TeamServer(scratch));
  const token = server.createTeam("Tidepool");
  join(server.url, token);
  scratch.storeSections(folder);
  writeFileSync(path.join(folder, "more.jsonl"), JSON.stringify(storiedEntry()));
  freshet("import", "more.jsonl");
  for (const role of ["admin", "member", "viewer"]) await server.invite(token, role, role);
  const { id, content } = scratch.entry(folder, "Sessions");
  freshet("edit", id, "--content", content.replace("30", "14"));
  const { refresh_id } = freshet("refresh", "request", id, "--reason", "src/auth.ts moved to src/auth/session.ts");
  const deleted = freshet("add", "memory", "--title", "Launch freeze", "--content", "No deploys.").id;
  freshet("delete", deleted);
  const inFiles = await teamInFiles(server);
  const { tokens } = await server.call(token, "listTokens", {});
  const pages = {
    knowledge: "/knowledge",
    search: "/search?q=session",
    entry: `/entries/${id}`,
    table: `/entries/${scratch.entry(folder, "Cut a release").id}`,
    deleted: `/entries/${deleted}`,
    purge: `/entries/${deleted}/purge`,
    new: "/new?kind=rule",
    history: `/entries/${id}/history`,
    edit: `/entries/${id}/edit`,
    tasks: "/tasks",
    task: `/tasks/${refresh_id}`,
    members: "/settings",
    tokens: "/settings/tokens",
    remove: "/settings/remove?email=viewer@example.com",
    revoke: `/settings/tokens/${tokens[0].id}`,
    missing: "/nowhere",
    archive: "/settings/archive",
    signin: "/signin",
  };
  const chrome = await chromium.launch({ executablePath: browser(false) });
  onTestFinished(() => chrome.close());
  const looks = { light: {}, dark: { colorScheme: "dark" }, phone: { viewport: { width: 390, height: 800 } } };
  for (const [look, options] of Object.entries(looks)) {
    const tab = await signIn(chrome, server, token, options);
    const picture = (name) => tab.screenshot(`console-${name}-${look}`);
    for (const [name, address] of Object.entries(pages)) {
      await tab.open(address);
      await picture(name);
    }

    // These pages answer a form.
    await tab.open(pages.members);
    await tab.field("Email").fill("viewer@example.com");
    await tab.press("Invite");
    await picture("reinvite");
    await tab.press("Make a new token");
    await picture("secret");
    await tab.open(pages.edit);
    await tab.field("Content").fill("A session lasts a week.");
    freshet("edit", id, "--content", `${content} Seen in ${look}.\n\nAsk the platform team before you change that.`);
    await tab.press("Save");
    await picture("conflict");
    await tab.page.context().clearCookies();
    await tab.press("Save");
    await picture("held");

    await tab.open("/signin");
    await tab.enterToken(inFiles.token);
    await picture("files-home");
    await tab.follow("Knowledge");
    await picture("files-knowledge");
    await tab.open(`/tasks/${inFiles.taskId}`);
    await tab.screenshot(`console-files-task-${look}`, true);
    await tab.press("Reject");
    await picture("files-rejected");
    await tab.press("Reopen");
  }
});
