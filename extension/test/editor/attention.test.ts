import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { beforeAll, beforeEach, expect, test } from "vitest";
import { Scratch } from "../../../scripts/lib/scratch";
import { eventually } from "../../../scripts/lib/waiting";
import { scratch, sharedEditor } from "../support/suite";

// One story, in one window: the first screen, and then what each answer and each change says of itself.
const editor = sharedEditor({ "chat.disableAIFeatures": true, "freshet.followActiveFile": false });
const folder = scratch.demo("attention", {
  "CLAUDE.md": "## Tides\n\nThe tables are built by `src/tides.ts`.\n",
  "src/tides.ts": "export const tides = [];\n",
});
const freshet = (...args) => scratch.freshet(folder, ...args);
const git = (...args) => scratch.git(folder, ...args);
const read = (file) => readFileSync(path.join(folder, file), "utf8");
const write = (file, text) => writeFileSync(path.join(folder, file), text);
const add = (title, ...flags) => freshet("add", "memory", "--title", title, "--content", `About ${title}.`, ...flags).id;
const idOf = (title) => freshet("list").sections.find((section) => section.title === title).id;
const flag = (title, reason) => freshet("refresh", "request", idOf(title), "--reason", reason).refresh_id;
const due = (words) => editor.row("Needs Attention", words);
const known = (words) => editor.row("Knowledge", words);
const moved = () => due("src/auth.ts moved");
const gone = { state: "detached" };

async function showOnly(...views) {
  for (const view of ["Needs Attention", "Knowledge", "History", "Archive"]) {
    await (views.includes(view) ? editor.expand(view) : editor.collapse(view));
  }
}

beforeAll(async () => {
  git("rm", "src/tides.ts");
  git("commit", "-m", "Buy the tables in");
  await editor.open({ folder });
});

beforeEach(() => editor.tidy());

test("two stale lines have a badge before the sidebar is opened, and are the first thing in it", async () => {
  await editor.page.getByRole("tab", { name: "Needs attention: 2" }).first().waitFor();
  await editor.showSidebar();
  await due("Findings, 2").waitFor();
  const views = await editor.page.locator(".part.sidebar .pane-header h3.title").allTextContents();
  expect(views).toEqual(["Needs Attention", "Knowledge", "History", "Archive"]);
  await moved().getByText("auth.ts moved").waitFor();
  await due(/src\/auth.ts moved.*It has a fix/).waitFor();
  await due(/tides.ts was deleted in \w+\.$/)
    .getByText("tides.ts is gone")
    .waitFor();
  expect(await due("Possible Findings").getAttribute("aria-expanded")).toBe("false");
  expect(existsSync(path.join(folder, ".freshet"))).toBe(false);
});

test("a finding's row opens its line in a tab with unsaved text", async () => {
  await moved().click();
  await editor.pasteOver(`New.\n\nLines.\n\n${read("AGENTS.md")}`);
  await moved().click();
  await editor.showsLine("AGENTS.md", "Sign-in and session handling live in `src/auth.ts`.");
});

test("Fix and Still True each have a toast with Undo, as has the quick fix", async () => {
  await editor.rowAction(moved(), "Fix");
  await moved().waitFor(gone);
  expect(read("AGENTS.md")).toContain("src/auth/session.ts");
  await editor.clickToast("Findings fixed: 1", "Undo");

  await editor.rowAction(moved(), "Still True");
  await moved().waitFor(gone);
  await editor.clickToast("the finding is dismissed", "Undo");
  await moved().click();

  await editor.quickFix("Still true");
  await moved().waitFor(gone);
  await editor.clickToast("the finding is dismissed", "Undo");
  await moved().waitFor();
  expect(git("status", "--porcelain")).toBe("");
});

test("Fix All with a flagged file open says one true thing, and what it left", async () => {
  const task = flag("Sessions", "A session lasts a fortnight now, and is no longer renewed on a visit");
  await due(/^Sessions, A session/).click();
  await editor
    .view("Needs Attention")
    .getByText(/visit$/)
    .waitFor();
  await editor.lens("Mark applied").waitFor();
  await due(/^Fix 1 of/).click();
  await editor.tabButton("Fix All Findings").click();
  await editor.toast("Findings fixed: 1. Left in Needs Attention, with no fix: 1.").waitFor();
  await editor.clickToast("Make these changes?", "Fix All");
  await moved().waitFor(gone);
  await editor.clickToast("Findings fixed: 1", "Undo");
  await moved().waitFor();
  expect(await editor.page.locator(".notification-toast").allInnerTexts()).toEqual([]);
  freshet("refresh", "resolve", task, "--status", "rejected");
  await due("Recently Closed, 1").waitFor();
});

test("Repair on a finding with no fix opens its task, and an assistant's own edit gets a toast and its name", async () => {
  await editor.rowAction(due(/^CLAUDE.md:3, /), "Repair");
  await editor.toast("is on your clipboard").waitFor();
  const [{ refresh_id }] = freshet("refresh", "list").refreshes;
  expect(await editor.driver("clipboard")).toContain(refresh_id);
  await due(/^CLAUDE.md:3, /).waitFor(gone);

  const before = read("CLAUDE.md");
  const assistant = await scratch.assistant(folder, "Helper");
  await assistant.call("pathrule_get_refresh_brief", { refresh_id });
  write("CLAUDE.md", "## Tides\n\nThe tables are bought in.\n");
  await assistant.call("pathrule_resolve_refresh", { refresh_id, status: "applied" });
  await assistant.close();
  await editor.clickToast('Helper edited "Tides" in CLAUDE.md', "Review");
  await editor.row("History", /^v2 Repaired, Helper for You/).waitFor();
  await editor.clickToast('Helper edited "Tides"', "Revert");
  await due(/^Tides, src/).waitFor();
  expect(read("CLAUDE.md")).toBe(before);
});

test("after Mark Applied is refused, an edit and a save still offer to close the task", async () => {
  await due(/^Tides, src/).click();
  await editor.lens("Mark applied").click();
  await editor.toast("still has the text that was flagged").waitFor();
  await editor.pasteOver("## Tides\n\nThe tables are bought in.\n");
  await editor.save();
  await editor.clickToast("Does your edit repair it?", "Mark Applied");
  await due("Refresh Tasks").waitFor(gone);
});

test("when all is well it says how much is verified, and offers the audit", async () => {
  freshet("check", "--fix", "--yes");
  git("commit", "--all", "-m", "Mend the instructions");
  await due("Found nothing stale").waitFor();
  await due("0 of 9 statements verified").waitFor();
  await due("Audit with Assistant").click();
  await editor.toast("is on your clipboard").waitFor();
  await editor.page.getByRole("tab", { name: "Needs attention" }).first().waitFor(gone);
});

test("an entry that names a path which only this branch has moved waits for the merge, or is updated now", async () => {
  const id = freshet("add", "memory", "--title", "Numbers", "--content", "See `src/billing/invoice.ts`.").id;
  git("mv", "src/billing/invoice.ts", "src/billing/number.ts");
  await due("Waiting for the Merge, 1").click();
  await editor.rowAction(due(/^Numbers, /), "Update Now");
  await eventually(() => expect(freshet("show", id).content).toContain("number.ts"));
  freshet("delete", id);
  git("reset", "--hard");
});

test("Delete and Undo keep mixed line ends with the tab open, and leave the focus in the tree", async () => {
  await showOnly("Knowledge");
  const mixed = "## One\r\n\r\nFirst.\r\n\r\n## Two\n\nSecond.\n\n## Three\r\n\r\nThird.\n";
  write("CLAUDE.md", mixed);
  await known("Two, memory").click();
  await editor.showsText("Second.");
  await editor.page.keyboard.press("Delete");
  await editor.toast('Deleted "Two"').waitFor();
  expect(read("CLAUDE.md")).toBe(mixed.replace("## Two\n\nSecond.\n\n", ""));
  await known("Three, memory").and(editor.page.locator(".monaco-list:focus .focused")).waitFor();
  await editor.page.keyboard.press("ControlOrMeta+z");
  await eventually(() => expect(read("CLAUDE.md")).toBe(mixed));
});

test("sections with one heading each keep their own history, and two can be deleted together", async () => {
  const notes = "## Note\n\nAbout ships.\n\n## Note\n\nConcerning harbours.\n\n## Note\n\nRegarding lighthouses.\n";
  write("CLAUDE.md", notes);
  git("commit", "--all", "-m", "Take notes");
  await showOnly("Knowledge", "History");
  await known("Note").nth(2).waitFor();
  await editor.rowAction(known("Note").nth(1), "Delete Entry");
  await known("CLAUDE.md, 2").waitFor();
  await known("Note").nth(1).click();
  await editor.row("History", /^v1 Committed/).waitFor();
  expect(await editor.view("History").getByRole("treeitem").count()).toBe(1);

  await editor.tidy();
  await known("Note").first().click();
  await known("Note")
    .last()
    .click({ modifiers: ["ControlOrMeta"] });
  await known("src/billing, 2").click({ modifiers: ["ControlOrMeta"] });
  await editor.rowAction(known("Note").first(), "Delete Entry");
  await editor.toast(/Deleted 2 sections. Selected rows .* left alone: 1/).waitFor();
  await editor.clickToast("Deleted 2 sections", "Undo");
  await editor.toast("Restored 2 sections").waitFor();
  await editor.palette("Freshet: Undo Last Delete");
  await eventually(() => expect(read("CLAUDE.md")).toBe(notes));
  await showOnly("Knowledge");
});

test("Ctrl+Z takes back a drag before an older delete, and says when that makes two equal titles", async () => {
  const [older, dragged] = [add("Older"), add("Dragged")];
  await known("Dragged").waitFor();
  await editor.rowAction(known("Older"), "Delete Entry");
  await known("Older").waitFor(gone);
  await known("Dragged").dragTo(known("src/billing, 2"));
  await editor.toast('Moved "Dragged"').waitFor();
  add("Older");
  await known("Older").click();
  await editor.page.keyboard.press("ControlOrMeta+z");
  await editor.toast('Undone: Moved "Dragged"').waitFor();
  expect([freshet("show", dragged).node_path, freshet("show", older).archived]).toEqual(["/", true]);
  await editor.clearToasts();
  await editor.page.keyboard.press("ControlOrMeta+z");
  await editor.toast('now has more than one memory titled "Older"').waitFor();
});

test("a scope that would match nothing and an unclosed quote are refused with their reasons", async () => {
  const id = add("Scoped", "--path", "src/billing");
  await editor.driver("command", "freshet.openEntry", { folder, id });
  await editor.showsText("About Scoped.");
  for (const [fields, reason] of [
    ["title: Scoped\nnode_path: /src/billing\nglobs: *.ts, *.tsx", "Write it as **/*.ts"],
    ["title: Scoped\nnode_path: /a, /b", "The node_path is one place"],
    ['title: "Scoped\nnode_path: /src/billing', "The quotes must enclose"],
  ]) {
    await editor.pasteOver(`---\n${fields}\n---\n\nAbout Scoped.`);
    await editor.save();
    await editor.toast(reason).waitFor();
    await editor.clearToasts();
  }
  expect(freshet("show", id).version).toBe(1);
});

test("my own Delete and Undo are no conflict, and a real one keeps its buttons through a reload", async () => {
  const id = add("Typed");
  await editor.driver("command", "freshet.openEntry", { folder, id });
  await editor.showsText("About Typed.");
  await editor.typeAtEnd(" Mine.");
  await editor.tabButton("Delete Entry").click();
  await editor.clickToast('Deleted "Typed"', "Undo");
  await editor.toast('Restored "Typed"').waitFor();
  await editor.typeAtEnd("");
  await editor.save();
  await eventually(() => expect(freshet("show", id).content).toBe("About Typed. Mine."));

  await editor.typeAtEnd(" Again.");
  freshet("edit", id, "--content", "Theirs.");
  await editor.save();
  await editor.tabButton("Save Mine").waitFor();
  await editor.server.backedUp("Again.");
  await editor.reload();
  await editor.tabButton("Save Mine").click();
  await eventually(() => expect(freshet("show", id).content).toBe("About Typed. Mine. Again."));
});

test("a repository whose workspace is in another home shows its sections, and a way on", async () => {
  await editor.showSidebar();
  await showOnly("Needs Attention", "Knowledge");
  const other = new Scratch();
  other.freshet(folder, "workspace", "init", "--new");
  other.remove();
  appendFileSync(path.join(folder, "AGENTS.md"), "\n## Copied\n\nFrom another machine.\n");
  await due("Entries and tasks are in another home").waitFor();
  await known("Copied").waitFor();
  await due("Start a Workspace Here").click();
  await editor.dialogButton("Start").click();
  await due("another home").waitFor(gone);
  add("Afterwards");
  await known("Afterwards").waitFor();
});
