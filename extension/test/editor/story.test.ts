import { existsSync, readFileSync } from "node:fs";
import * as path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { eventually } from "../../../scripts/lib/waiting";
import { scratch, sharedEditor } from "../support/suite";

const editor = sharedEditor();
const folder = scratch.demo("story");
const reason = "src/auth.ts moved to src/auth/session.ts";
let refreshId = "";

beforeAll(async () => {
  await editor.open({ folder });
  await editor.showSidebar();
});

test("I import my AGENTS.md", async () => {
  await editor.row("Knowledge", "src/billing").waitFor();
  expect(existsSync(path.join(folder, ".git", "freshet-workspace"))).toBe(false);
  await editor.palette("Freshet: Import Instruction Files");
  await editor.page.locator(".quick-input-list .monaco-list-row", { hasText: "Sessions" }).waitFor();
  await editor.page.keyboard.press("Enter");

  await editor.row("Knowledge", "Sessions, memory").waitFor();
  await editor.row("Knowledge", "Conventions, rule").waitFor();
  await editor.row("Knowledge", "src/billing").waitFor();
  await editor.tidy();
});

test("my assistant flags an entry over MCP, and I see the task and its reason", async () => {
  expect(await editor.driver("tools")).toHaveLength(20);
  const context = await editor.tool("pathrule_get_context", { paths: ["src/auth/session.ts"] });
  const stale = context.entries.find((entry) => entry.content.includes("src/auth.ts"));
  refreshId = (await editor.tool("pathrule_request_refresh", { subject_id: stale.id, reason })).refresh_id;

  await editor.row("Knowledge", "Sessions, memory, needs refresh").waitFor();
  await editor.row("Refresh Tasks", `Sessions, ${reason}`).click();
  for (const lens of [reason, "Repair with assistant", "Mark applied", "Reject"]) await editor.lens(lens).waitFor();
  await editor.screenshot("story-2-flagged");
});

test("I ask the assistant, and its repair closes the task", async () => {
  await editor.lens("Repair with assistant").click();
  await editor.page.locator(".interactive-input-part .view-lines", { hasText: refreshId }).waitFor();
  await editor.screenshot("story-3-chat");
  await editor.driver("command", "workbench.action.closeAuxiliaryBar");

  const { refreshes } = await editor.tool("pathrule_list_pending_refreshes", {});
  const brief = await editor.tool("pathrule_get_refresh_brief", {
    refresh_id: refreshes[0].refresh_id,
    claimed_by: "the assistant",
  });
  await editor.row("Refresh Tasks", /Sessions, .*the assistant/).waitFor();
  await editor.lens("Being repaired by the assistant").waitFor();

  const repaired = await editor.tool("pathrule_update_memory", {
    memory_id: brief.subject.id,
    content: brief.subject.body.replace("src/auth.ts", "src/auth/session.ts"),
    refresh_id: brief.refresh_id,
    claim_token: brief.claim_token,
  });
  expect(repaired).toMatchObject({ ok: true, refresh_resolved: true });
  await editor.lens("Mark applied").waitFor({ state: "detached" });
  await editor.row("Knowledge", /^Sessions, memory$/).waitFor();
  expect(readFileSync(path.join(folder, "AGENTS.md"), "utf8")).toContain("`src/auth/session.ts`");
  await editor.page.locator(".editor-instance .view-lines", { hasText: "src/auth/session.ts" }).waitFor();
  expect(scratch.freshet(folder, "refresh", "show", refreshId).status).toBe("applied");
});

test("I look at the diff in the entry's history, and revert it", async () => {
  await editor.row("History", /^v2 Repaired, .* for You/).click();
  const diff = editor.page.locator(".monaco-diff-editor");
  await diff.locator(".modified .view-lines", { hasText: "src/auth/session.ts" }).first().waitFor();
  await diff.locator(".char-insert").first().waitFor();
  await editor.screenshot("story-4-diff");

  await editor.rowAction(editor.row("History", /^v1 Created/), "Revert to Version");
  await editor.row("History", /^v3 Reverted to v1/).waitFor();
  await editor.row("Refresh Tasks", `Sessions, ${reason}`).waitFor();
  expect(scratch.entry(folder, "Sessions").content).toContain("`src/auth.ts`");
  await editor.tidy();
});

test("I delete another entry, click Undo on the toast, and it is back", async () => {
  await editor.row("Knowledge", "Prices").click();
  await eventually(async () => expect(await editor.driver("activeText")).toContain("whole cents"));
  await editor.palette("Freshet: Delete Entry");
  await editor.row("Knowledge", "Prices").waitFor({ state: "detached" });
  expect(await editor.page.locator(".monaco-dialog-box").count()).toBe(0);
  await editor.toast('Deleted "Prices"').waitFor();
  await editor.screenshot("story-5-undo");

  await editor.toast('Deleted "Prices"').getByRole("button", { name: "Undo" }).click();
  await editor.row("Knowledge", "Prices").waitFor();
  expect(scratch.entry(folder, "Prices")).toMatchObject({ archived: false, version: 3 });
});
