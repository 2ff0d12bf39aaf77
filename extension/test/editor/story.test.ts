import { readFileSync } from "node:fs";
import * as path from "node:path";
import { beforeAll, expect, test } from "vitest";
import type { Assistant } from "../../../scripts/lib/assistant";
import { moreInstructions } from "../../../scripts/lib/demo";
import { Scratch } from "../../../scripts/lib/scratch";
import { TeamServer } from "../../../scripts/lib/server";
import { eventually } from "../../../scripts/lib/waiting";
import { scratch, sharedEditor } from "../support/suite";

// The whole loop on a team's own files. My assistant is VS Code's own MCP client.
const editor = sharedEditor();
const folder = scratch.demo("story", moreInstructions);
const git = (...args) => scratch.git(folder, ...args);
const server = new TeamServer(scratch, path.join(scratch.dir, "story.db"));
const theirHome = new Scratch();
const [theirClone, plainClone] = ["clone", "plain"].map((name) => path.join(theirHome.dir, name));
const reason = "invoice.ts pads the number to six digits";
const toast = 'edited "Invoice numbers" in CLAUDE.md';
let theirAssistant: Assistant;
let refreshId = "";

async function asMyTeammateSeesIt() {
  const { sections } = await theirAssistant.call("pathrule_get_context", { paths: ["src/billing/invoice.ts"] });
  return sections.find(({ title }) => title === "Invoice numbers");
}

async function claim() {
  const { refreshes } = await editor.tool("pathrule_list_pending_refreshes", {});
  return editor.tool("pathrule_get_refresh_brief", { refresh_id: refreshes[0].refresh_id, claimed_by: "the assistant" });
}

function repair({ subject, refresh_id, claim_token }) {
  const content = subject.body.replace("five digits", "six digits");
  return editor.tool("pathrule_update_memory", { memory_id: subject.id, content, refresh_id, claim_token });
}

function changedLines() {
  const lines = git("diff", "--unified=0").split("\n");
  return lines.filter((line) => /^[-+](?![-+])/.test(line));
}

beforeAll(async () => {
  await server.start();
  const mine = server.createTeam("Shop");
  scratch.join(folder, server.url, mine);
  git("add", ".");
  git("commit", "--allow-empty", "-m", "Join the team");
  for (const clone of [theirClone, plainClone]) git("clone", folder, clone);
  theirHome.join(theirClone, server.url, await server.invite(mine, "teammate", "member"));
  theirAssistant = await theirHome.assistant(theirClone, "Their assistant");
  git("switch", "--create", "invoices");
  await editor.open({ folder });
  await editor.showSidebar();
  return async () => {
    await theirAssistant.close();
    await server.stop();
    theirHome.remove();
  };
});

test("my AGENTS.md, CLAUDE.md and rule files are in the sidebar already", async () => {
  for (const name of ["Sessions, memory, stale, AGENTS.md", "CLAUDE.md, 2", "TypeScript, rule, .cursor/rules/typescript.mdc"]) {
    await editor.row("Knowledge", name).waitFor();
  }
  await editor.screenshot("story-1-opened");
  expect(scratch.freshet(folder, "list").entries).toEqual([]);
});

test("my assistant is warned of a moved file and flags a contradiction, which gets a task and a CodeLens", async () => {
  const { sections } = await editor.tool("pathrule_get_context", { paths: ["src/billing/invoice.ts"] });
  const titled = (title) => sections.find((section) => section.title === title);
  expect(titled("Sessions").warnings[0].message).toContain("src/auth.ts moved to src/auth/session.ts");
  const flag = { subject_id: titled("Invoice numbers").id, kind: "contradicts_code", reason };
  refreshId = (await editor.tool("pathrule_request_refresh", flag)).refresh_id;

  await editor.row("Needs Attention", `Invoice numbers, ${reason}`).click();
  await editor.showsLine("CLAUDE.md", "## Invoice numbers");
  for (const lens of [reason, "Repair with assistant", "Mark applied", "Reject"]) await editor.lens(lens).waitFor();
  await editor.screenshot("story-2-flagged");
  expect((await asMyTeammateSeesIt()).warnings).toMatchObject([{ refresh_id: refreshId }]);
});

test("I ask for the queue to be worked, and the assistant's repair changes just that line", async () => {
  await editor.palette("Freshet: Repair All with Assistant");
  await editor.page.locator(".interactive-input-part .view-lines", { hasText: "pathrule_list_pending_refreshes" }).waitFor();
  await editor.driver("command", "workbench.action.closeAuxiliaryBar");

  const brief = await claim();
  await editor.row("Needs Attention", /Invoice numbers, .*the assistant/).waitFor();
  await editor.lens("Being repaired by the assistant").waitFor();
  expect(await repair(brief)).toMatchObject({ ok: true, refresh_resolved: true });
  await editor.showsText("six digits");
  await editor.lens("Being repaired by").waitFor({ state: "detached" });
  expect(await editor.lens("Mark applied").count()).toBe(0);
  expect(changedLines()).toEqual(["-An invoice number has five digits.", "+An invoice number has six digits."]);
});

test("a toast offers Review and Revert, and Revert reopens the task", async () => {
  await editor.clickToast(toast, "Review");
  await editor.page.locator(".monaco-diff-editor .modified .view-lines", { hasText: "six" }).first().waitFor();
  await editor.page.locator(".monaco-diff-editor .char-insert").first().waitFor();
  await editor.screenshot("story-3-review");

  await editor.clickToast(toast, "Revert");
  await editor.row("Needs Attention", `Invoice numbers, ${reason}`).waitFor();
  await eventually(() => expect(git("status", "--porcelain")).toBe(""));
  await editor.tidy();
});

test("I commit a repair on my branch, and a teammate on main is warned of it", async () => {
  await repair(await claim());
  await editor.toast(toast).waitFor();
  git("commit", "--all", "-m", "Invoice numbers have six digits");

  const { content, warnings } = await asMyTeammateSeesIt();
  expect(content).toContain("five digits");
  expect(warnings).toMatchObject([{ message: expect.stringContaining('repaired on branch "invoices"') }]);
});

test("so am I on main, where I could reopen the task", async () => {
  await editor.row("Needs Attention", "Recently Closed").click();
  await editor.row("Needs Attention", "Invoice numbers, Applied").click();
  git("switch", "main");
  await editor.lens('repaired on branch "invoices"').waitFor();
  await editor.lens("Reopen").waitFor();
  await editor.screenshot("story-4-other-branch");
});

test("the warning lasts until they pull, and one who has no Freshet simply gets the better file", async () => {
  git("merge", "--ff-only", "invoices");
  await editor.lens("Reopen").waitFor({ state: "detached" });
  expect((await asMyTeammateSeesIt()).warnings).toHaveLength(1);

  for (const clone of [theirClone, plainClone]) theirHome.git(clone, "pull", "--ff-only");
  const { content, warnings } = await asMyTeammateSeesIt();
  expect([content.includes("six digits"), warnings]).toEqual([true, undefined]);
  expect(readFileSync(path.join(plainClone, "CLAUDE.md"), "utf8")).toBe(moreInstructions["CLAUDE.md"].replace("five", "six"));
});
