import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { eventually } from "../../../scripts/lib/waiting";
import { scratch, sharedEditor } from "../support/suite";

const editor = sharedEditor();
const folder = scratch.demo("drift");
const agentsFile = path.join(folder, "AGENTS.md");
const freshet = (...args) => scratch.freshet(folder, ...args);
const idOf = (title) => freshet("list").sections.find((section) => section.title === title).id;

beforeAll(async () => {
  await editor.open({ folder });
  await editor.showSidebar();
});

test("Check leads to the stale line, where a quick fix writes the new path", async () => {
  await editor.palette("Freshet: Check for Stale Knowledge");
  await editor.pick("AGENTS.md:7");
  await editor.quickFix("Use the new path");
  await editor.squiggle().waitFor({ state: "detached" });
  await editor.save();
  await eventually(() => expect(readFileSync(agentsFile, "utf8")).toContain("`src/auth/session.ts`"));
  await editor.tidy();
});

test("an assistant's repair of a section mends its file, and reverting it in History reopens the task", async () => {
  const billing = () => readFileSync(path.join(folder, "src", "billing", "AGENTS.md"), "utf8");
  const id = idOf("Invoices");
  const { refresh_id } = freshet("refresh", "request", id, "--reason", "It is given out at the order");
  const assistant = await scratch.assistant(folder, "Helper");
  const content_edit = { op: "str_replace", find: "payment settles", replace: "order is placed" };
  await assistant.call("pathrule_update_memory", { memory_id: id, content_edit, refresh_id });
  await assistant.close();
  expect(billing()).toContain("order is placed");

  await editor.row("Knowledge", "Invoices").click();
  await editor.row("History", /^v2 Repaired, Helper for You/).click();
  await editor.page.locator(".monaco-diff-editor .char-insert").first().waitFor();
  await editor.rowAction(editor.row("History", /^v1 /), "Revert to Version");
  await editor.row("Needs Attention", "Invoices, It is given out").waitFor();
  await eventually(() => expect(billing()).toContain("payment settles"));
  await editor.toast('Helper edited "Invoices"').waitFor();
  await editor.tidy();
});

test("a source file's CodeLens lists the passages that name it", async () => {
  await editor.driver("open", path.join(folder, "src", "auth", "session.ts"));
  await editor.lens("named in 1 passage").click();
  await editor.choice("AGENTS.md:7").waitFor();
  await editor.screenshot("mentions");
  // The pointer rests where the row has come up, so its tooltip may cover it.
  await editor.page.keyboard.press("Enter");
  await editor.showsLine("AGENTS.md", "Sign-in and session handling live in `src/auth/session.ts`.");
});

test("a search that nothing matches wholly offers partial matches", async () => {
  await editor.palette("Freshet: Search Knowledge");
  await editor.page.getByPlaceholder("Search titles and content").fill("zebra whole cents");
  await editor.choice(/Prices.*partial match/).waitFor();
  await editor.screenshot("search-near");
  await editor.page.keyboard.press("Enter");
  await editor.showsLine("AGENTS.md", "## Prices");
  await editor.tidy();
});

test("Show Status sums up the files, and its lines open what they name", async () => {
  await editor.showSidebar();
  // These tests need the room.
  for (const view of ["Knowledge", "History"]) await editor.collapse(view);
  scratch.git(folder, "mv", "src/billing/invoice.ts", "src/billing/numbering.ts");
  appendFileSync(agentsFile, "\n## Billing\n\nNumbers come from `src/billing/invoice.ts`.\n\nFor example, `src/auth.ts`.\n");
  await editor.row("Needs Attention", "Findings, 1").waitFor();
  await editor.palette("Freshet: Show Status");
  await editor.choice("1 open, 0 being repaired").waitFor();
  await editor.choice("1 sure").waitFor();
  await editor.screenshot("status");
  await editor.pick(/^AGENTS.md\d+ bytes/);
  await editor.showsLine("AGENTS.md", "# Tidepool");
});

test("Fix All shows its changes, makes them in a tab with unsaved text, and is undone", async () => {
  await editor.row("Needs Attention", "invoice.ts moved").click();
  await editor.showsLine("AGENTS.md", "Numbers come from `src/billing/invoice.ts`.");
  await editor.typeAtEnd("Unsaved.");
  await editor.rowAction(editor.view("Needs Attention"), "Fix All Findings");
  await editor.page.locator(".multiDiffEditor .modified .view-lines", { hasText: "numbering.ts" }).waitFor();
  await editor.screenshot("fix-all");
  await editor.clickToast("Make these changes?", "Fix All");
  await editor.showsText("`src/billing/numbering.ts`.\n\nFor example, `src/auth.ts`.\nUnsaved.");
  expect(readFileSync(agentsFile, "utf8")).not.toContain("numbering.ts");
  await editor.clickToast("Findings fixed: 1. AGENTS.md has unsaved text", "Undo");
  await editor.showsText("`src/billing/invoice.ts`.\n\nFor example, `src/auth.ts`.\nUnsaved.");
  await editor.tidy();
});

test("a finding's row flags its section, or says that it is still true", async () => {
  await editor.row("Needs Attention", "Possible Findings").click();
  await editor.rowAction(editor.row("Needs Attention", "src/auth.ts moved"), "Still True");
  await editor.row("Needs Attention", "src/auth.ts moved").waitFor({ state: "detached" });
  expect(readFileSync(path.join(folder, ".freshet", "dismissed.jsonl"), "utf8")).toContain("src/auth.ts");
  await editor.menu(editor.row("Needs Attention", "invoice.ts moved"), "Flag for Repair");
  await editor.toast('Flagged "Billing" for repair').waitFor();
  expect(freshet("refresh", "list").refreshes.map((task) => task.subject_title)).toContain("Billing");
  await editor.tidy();
});

test("a change to the code brings up the passage that speaks of it, to flag or to call still true", async () => {
  const expiry = "`isExpired` compares `ageInDays` with `sessionDays`, and allows the last day.";
  appendFileSync(agentsFile, `\n## Expiry\n\n${expiry}\n`);
  scratch.git(folder, "add", ".");
  scratch.git(folder, "commit", "-m", "Describe expiry");
  // A hidden view must catch up when it is shown.
  await editor.collapse("Needs Attention");
  const source = path.join(folder, "src", "auth", "session.ts");
  writeFileSync(source, readFileSync(source, "utf8").replace("ageInDays > sessionDays", "ageInDays >= sessionDays"));
  await editor.expand("Needs Attention");
  const passage = editor.row("Needs Attention", /^AGENTS.md:27, /);
  await passage.click();
  await editor.showsLine("AGENTS.md", expiry);
  await editor.screenshot("findings-review");
  await editor.rowAction(passage, "Flag for Repair");
  await editor.pick("Contradicts the code");
  await editor.answer("Say what looks wrong", "The last day is refused now");
  await editor.lens("The last day is refused now").waitFor();
  await editor.rowAction(passage, "Still True");
  await passage.waitFor({ state: "detached" });
  await editor.tidy();
});

test("the settings file completes guards, and underlines a wrong action", async () => {
  const settings = path.join(folder, ".freshet", "config.json");
  mkdirSync(path.dirname(settings), { recursive: true });
  writeFileSync(settings, "{}");
  await editor.driver("open", settings);
  await editor.driver("select", 0, 1, 0, 1);
  await editor.driver("command", "editor.action.triggerSuggest");
  await editor.page.locator(".suggest-widget .monaco-list-row", { hasText: "guards" }).waitFor();
  await editor.page.keyboard.press("Escape");

  writeFileSync(settings, JSON.stringify({ guards: [{ globs: ["src/**"], action: "block", message: "No." }] }));
  await editor.showsText("block");
  await editor.squiggle().waitFor();
  await editor.driver("command", "editor.action.marker.next");
  await editor.page.locator(".marker-widget", { hasText: 'Valid values: "deny", "ask"' }).waitFor();
  await editor.screenshot("settings-schema");
});
