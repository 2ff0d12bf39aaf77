import { existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { beforeAll, beforeEach, expect, test } from "vitest";
import { eventually } from "../../../scripts/lib/waiting";
import { scratch, sharedEditor } from "../support/suite";

const editor = sharedEditor();
// No pattern for instruction files matches the document that @ brings in, and its name would be a pattern if it were not escaped.
const guide = "docs/[guide].txt";
const folder = scratch.demo("sections", {
  "CLAUDE.md": `@${guide}\n`,
  [guide]: "## Signing in\n\nStart from `src/auth.ts`.\n",
  "src/billing/AGENTS.md": "## Refunds\n\nNever refund more than was captured.\n",
});
const freshet = (...args) => scratch.freshet(folder, ...args);
const git = (...args) => scratch.git(folder, ...args);
const at = (file) => path.join(folder, file);
const read = (file) => readFileSync(at(file), "utf8");
const row = (name) => editor.row("Knowledge", name);
const idOf = (title) => freshet("list").sections.find((section) => section.title === title).id;
const flag = (title, reason) => freshet("refresh", "request", idOf(title), "--reason", reason).refresh_id;
const statusOf = (task) => freshet("refresh", "show", task).status;
const committed = read("AGENTS.md");
const withoutPrices = committed.replace(/## Prices\n\n.*\n\n/, "");
const becomes = (text) => eventually(() => expect(read("AGENTS.md")).toBe(text));

/** The sidebar has room for two views. */
async function showOnly(...views) {
  for (const view of ["Needs Attention", "History", "Archive"]) {
    const header = editor.view(view).locator(".pane-header");
    if ((await header.getAttribute("aria-expanded")) !== String(views.includes(view))) await header.click();
  }
}

async function typeAtTop(text) {
  await editor.page.locator(".editor-instance .view-lines").click();
  await editor.page.keyboard.press("ControlOrMeta+Home");
  await editor.page.keyboard.type(text);
  await editor.page.locator(".tab.dirty").waitFor();
}

beforeAll(async () => {
  await editor.open({ folder });
  await editor.showSidebar();
  await showOnly();
});

beforeEach(() => editor.tidy());

test("sections are in the tree, the filter, the search and a file's list, and each opens its file at its heading", async () => {
  await row("Prices, memory, AGENTS.md").click();
  await editor.showsLine("AGENTS.md", "## Prices");
  await row("Prices").and(editor.page.locator(".selected")).waitFor();

  await editor.palette("Freshet: Filter Knowledge");
  await editor.pick("Rules");
  await row("Prices").waitFor({ state: "detached" });
  await row("Conventions, rule").waitFor();
  await editor.palette("Freshet: Clear Filter");

  await editor.palette("Freshet: Search Knowledge");
  await editor.page.getByPlaceholder("Search titles and content").waitFor();
  await editor.page.keyboard.type("was captur");
  await editor.pick(/Refunds.*src\/billing\/AGENTS.md/);
  await editor.showsLine("AGENTS.md", "## Refunds");

  await editor.driver("open", at("src/billing/invoice.ts"));
  await editor.page.getByRole("button", { name: "Freshet, for this file: 2 rules, 4 memories" }).click();
  await editor.pick(/Conventions.*from AGENTS.md/);
  await editor.showsLine("AGENTS.md", "## Conventions");
});

test("the tree follows files that are made, edited and removed, and a switch of branch", async () => {
  writeFileSync(at("GEMINI.md"), "## Harbours\n\nEach has a code.\n");
  await row("Harbours").waitFor();
  rmSync(at("GEMINI.md"));
  await row("Harbours").waitFor({ state: "detached" });

  git("switch", "--create", "guide");
  writeFileSync(at(guide), "## Signing out\n\nIt ends the session.\n");
  await row("Signing out").waitFor();
  git("commit", "--all", "-m", "Rewrite the guide");
  git("switch", "main");
  await row("Signing in").waitFor();
  await row("Signing out").waitFor({ state: "detached" });
});

test("none of that made a workspace", () => {
  expect(existsSync(at(".git/freshet-workspace"))).toBe(false);
  expect(freshet("workspace", "list").workspaces.filter((workspace) => workspace.folder === folder)).toEqual([]);
});

test("a document that @ brings in has underlines, quick fixes and CodeLenses, and saving it offers to close its task", async () => {
  await row("Signing in").click();
  await editor.quickFix("Flag for repair");
  await editor.lens("src/auth.ts moved").waitFor();
  await editor.quickFix("Use the new path");
  await editor.squiggle().waitFor({ state: "detached" });
  await editor.save();
  await editor.clickToast('"Signing in" has a refresh task. Does your edit repair it?', "Mark Applied");
  await editor.lens("Mark applied").waitFor({ state: "detached" });
  expect(read(guide)).toContain("`src/auth/session.ts`");
  git("commit", "--all", "-m", "Mend the guide");
});

test("a section's menu has no Move Entry, and dragging it says why", async () => {
  await row("Prices").click({ button: "right" });
  await editor.page.getByRole("menuitem", { name: "Flag Entry as Stale" }).waitFor();
  const items = await editor.page.locator(".monaco-menu .action-label").allInnerTexts();
  expect(items.filter(Boolean)).toEqual([
    "Show History",
    "Flag Entry as Stale",
    "Audit with Assistant",
    "Move to Store",
    "Rename",
    "Delete Entry",
  ]);
  await editor.page.keyboard.press("Escape");

  await row("Prices").dragTo(row(/^src\/billing/));
  await editor.toast("A section applies where its file is").waitFor();
});

test("I flag the section that the cursor is in", async () => {
  await editor.driver("open", at("AGENTS.md"));
  await editor.page.locator(".editor-instance .view-line", { hasText: "whole" }).click();
  await editor.palette("Freshet: Flag Entry as Stale");
  await editor.pick("Unclear");
  await editor.answer("Say what looks wrong", "Which <b>edge</b>?");
  await row("Prices, memory, refresh task").waitFor();
  await editor.lens("Which <b>edge</b>?").waitFor();
  await editor.lens("Reject").click();
  await editor.answer("Why is it still true", "");
  await row("Prices, memory, AGENTS.md").waitFor();
});

test("Delete and Rename go through the open tab, which is saved with no other change, and each has Undo", async () => {
  const untidy = committed.replace("tide tables.", "tide tables.  ");
  writeFileSync(at("AGENTS.md"), untidy);
  await editor.driver("setting", "files.trimTrailingWhitespace", true);
  await row("Prices").click();
  await editor.showsText("tide tables.  ");
  await editor.rowAction(row("Prices"), "Delete Entry");
  await becomes(withoutPrices.replace("tide tables.", "tide tables.  "));
  await row("Prices").waitFor({ state: "detached" });
  await editor.clickToast('Deleted "Prices".', "Undo");
  await becomes(untidy);

  await editor.driver("setting", "files.trimTrailingWhitespace", null);
  await editor.menu(row("Prices"), "Rename");
  await editor.answer("A short title", "Money");
  await becomes(untidy.replace("## Prices", "## Money"));
  await editor.clickToast('Renamed "Prices" to "Money"', "Undo");
  await becomes(untidy);
  await eventually(async () => expect(await editor.driver("unsavedTabs")).toEqual([]));
  git("restore", ".");
});

test("unsaved text is neither lost nor saved by a delete or its Undo", async () => {
  await row("Prices").click();
  await typeAtTop("Unsaved.\n\n");
  await row("Conventions").click();
  await editor.showsLine("AGENTS.md", "## Conventions");
  await editor.rowAction(row("Prices"), "Delete Entry");
  await editor.toast("the change is in its tab until you save").waitFor();
  expect(await editor.driver("activeText")).toBe(`Unsaved.\n\n${withoutPrices}`);
  await editor.clickToast('Deleted "Prices"', "Undo");
  await editor.showsText(`Unsaved.\n\n${committed}`);

  await row("Conventions").click();
  await editor.typeAtEnd("Also unsaved.");
  await editor.rowAction(row("Conventions"), "Delete Entry");
  await editor.toast("That section has unsaved text").waitFor();
  await editor.showsText("Also unsaved.");
  expect(read("AGENTS.md")).toBe(committed);
});

test("an assistant's delete offers Review and Revert, and says if my tab has missed it", async () => {
  const refresh_id = flag("Prices", "Prices are gone");
  await row("Prices").click();
  await typeAtTop("Unsaved.");
  const assistant = await scratch.assistant(folder, "Helper");
  await assistant.call("pathrule_delete_memory", { memory_id: idOf("Prices"), refresh_id });
  await assistant.close();
  const toast = 'Helper deleted "Prices" in AGENTS.md. The tab of AGENTS.md has unsaved text';
  await editor.toast(toast).waitFor();
  await editor.showsText(`Unsaved.${committed}`);
  await editor.driver("closeAll");

  await editor.clickToast(toast, "Review");
  await editor.page.locator(".monaco-diff-editor .view-lines", { hasText: "whole" }).first().waitFor();
  await editor.clickToast(toast, "Revert");
  await becomes(committed);
  expect(statusOf(refresh_id)).toBe("pending");
  freshet("refresh", "resolve", refresh_id, "--status", "rejected");
});

test("the archive shows a deleted section, restores it to its file, and purges it", async () => {
  await showOnly("Archive");
  const id = idOf("Prices");
  freshet("delete", id);
  await editor.row("Archive", "Prices, AGENTS.md").click();
  await editor.showsText("whole cents");
  await editor.lens("kept in the archive").click();
  await editor.showsLine("AGENTS.md", "## Prices");
  expect([read("AGENTS.md"), await editor.driver("tabs")]).toEqual([committed, ["AGENTS.md"]]);

  await editor.palette("Freshet: Delete Entry");
  await editor.menu(editor.row("Archive", "Prices"), "Purge Entry");
  await editor.page.locator(".monaco-dialog-box", { hasText: "Git keeps what was committed" }).waitFor();
  await editor.dialogButton("Purge").click();
  await editor.row("Archive", "Prices").waitFor({ state: "detached" });
  expect(read("AGENTS.md")).toBe(withoutPrices);
  git("restore", ".");
});

test("History follows the cursor, has commits, Freshet's edits and my own, and reverts to any", async () => {
  await showOnly("History");
  freshet("edit", idOf("Conventions"), "--content", "- Always log less.");
  writeFileSync(at("AGENTS.md"), read("AGENTS.md").replace("less", "nothing"));
  await editor.driver("open", at("AGENTS.md"));
  await editor.page.locator(".editor-instance .view-line", { hasText: "nothing" }).click();
  await editor.row("History", /^v3 Edited, outside Freshet/).waitFor();
  await editor.row("History", /^v2 Edited, You/).click();
  await editor.page.locator(".monaco-diff-editor .modified .view-lines", { hasText: "less" }).first().waitFor();
  await editor.screenshot("section-history");

  await editor.rowAction(editor.row("History", /^v1 Committed, Freshet demo/), "Revert to Version");
  await becomes(committed);
  await editor.clickToast('Reverted "Conventions" to version 1', "Undo");
  await eventually(() => expect(read("AGENTS.md")).toContain("log nothing"));
  git("restore", ".");
});

test("a task whose section is on another branch says so, and Next Task goes past it", async () => {
  await showOnly("Needs Attention");
  git("switch", "guide");
  flag("Signing out", "It ends every session");
  git("switch", "main");
  flag("Refunds", "Refunds can be partial");
  await editor.row("Needs Attention", "Refunds, Refunds can be partial").waitFor();
  await editor.row("Needs Attention", "Signing out, not in this checkout").click();
  const lack = editor.toast(`This checkout has no section "Signing out" in ${guide}. It was flagged on branch guide.`);
  await lack.waitFor();
  await editor.tidy();
  await lack.waitFor({ state: "detached" });

  await editor.palette("Freshet: Next Task");
  await lack.waitFor();
  await editor.palette("Freshet: Next Task");
  await editor.showsLine("AGENTS.md", "## Refunds");
});

test("I reopen a task whose repair was left on another branch", async () => {
  await showOnly();
  git("switch", "--create", "abandoned");
  const task = flag("Sessions", "A session lasts a week");
  freshet("edit", idOf("Sessions"), "--content", "A session lasts a week.");
  freshet("refresh", "resolve", task, "--status", "applied");
  git("commit", "--all", "-m", "Shorten sessions");
  git("switch", "main");
  await row("Sessions, memory, repaired elsewhere").click();
  await editor.lens("Reopen").click();
  await editor.lens("Repair with assistant").waitFor();
  expect(statusOf(task)).toBe("pending");
});

test("a window on part of a repository, opened through a link, has the sections inside it and above it", async () => {
  const namesakes = ["## Note", "", "The first.", "", "## Note", "", "The second.", ""].join("\r\n");
  const other = scratch.demo("linked", { "src/CLAUDE.md": "@notes.md\n", "src/notes.md": namesakes });
  const link = path.join(scratch.dir, "link");
  symlinkSync(path.join(other, "src"), link);
  await editor.open({ folder: link });
  await editor.showSidebar();
  await showOnly();
  await row("Prices").click();
  await editor.showsLine("AGENTS.md", "## Prices");
  await editor.tidy();
  writeFileSync(path.join(other, "AGENTS.md"), "## Above\n\nThe editor does not watch this file.\n");
  await row("Above").waitFor();

  await editor.driver("open", path.join(link, "notes.md"));
  await row("notes.md, 2").and(editor.page.locator(".selected")).waitFor();
  await row("Note, memory").last().click();
  await editor.page.getByText("Ln 5, Col 1").waitFor();
  await editor.menu(editor.page.locator(".editor-instance .view-line", { hasText: "first" }), "Show History");
  await editor.row("History", /^v1 Committed/).waitFor();
  await editor.palette("Freshet: Delete Entry");
  await eventually(() => expect(readFileSync(path.join(link, "notes.md"), "utf8")).toBe("## Note\r\n\r\nThe second.\r\n"));
  expect(await editor.driver("tabs")).toEqual(["notes.md"]);
});
