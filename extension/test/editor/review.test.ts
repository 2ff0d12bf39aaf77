import { beforeAll, beforeEach, expect, test } from "vitest";
import type { Assistant } from "../../../scripts/lib/assistant";
import { eventually } from "../../../scripts/lib/waiting";
import { scratch, sharedEditor } from "../support/suite";

const editor = sharedEditor();
const folder = scratch.bareDemo("review");
const freshet = (...args) => scratch.freshet(folder, ...args);
const add = (title, content = `About ${title}.`) => freshet("add", "memory", "--title", title, "--content", content).id;
const flag = (id, reason) => freshet("refresh", "request", id, "--reason", reason).refresh_id;
const task = (id) => freshet("refresh", "show", id);
const append = (id, text) => ["pathrule_update_memory", { memory_id: id, content_edit: { op: "append", text } }];

const [first, second, third] = ["First", "Second", "Third"].map((title) => add(title));
const [waiting, claimed, closed] = [flag(first, "It moved"), flag(second, "It is old"), flag(third, "It is odd")];
let assistant: Assistant;

beforeAll(async () => {
  flag(first, "And it was renamed");
  freshet("refresh", "resolve", closed, "--status", "rejected");
  assistant = await scratch.assistant(folder, "Helper");
  await assistant.call("pathrule_get_refresh_brief", { refresh_id: claimed, claimed_by: "Helper" });
  await editor.open({ folder });
  await editor.showSidebar();
  return () => assistant.close();
});

beforeEach(() => editor.tidy());

test("tasks are counted and grouped, and a tooltip has every report", async () => {
  await editor.page
    .getByRole("tab", { name: /Freshet.*Needs attention: 2/ })
    .first()
    .waitFor();
  await editor.row("Needs Attention", "Refresh Tasks, 2").waitFor();
  await editor.row("Needs Attention", /Second, \d+ min left, Helper/).waitFor();
  await editor.row("Needs Attention", "First, It moved").hover();
  await editor.page.locator(".monaco-hover", { hasText: /It moved.*And it was renamed/s }).waitFor();
  await editor.row("Needs Attention", "Recently Closed, 1").click();
  await editor.row("Needs Attention", "Third, Rejected").waitFor();
  await editor.row("Needs Attention", "Recently Closed, 1").click();
});

test("Next Task walks the queue from the keyboard, and starts again at its end", async () => {
  for (const title of ["First", "Second", "First"]) {
    await editor.page.keyboard.press("ControlOrMeta+k");
    await editor.page.keyboard.press("Alt+n");
    await editor.showsText(`About ${title}.`);
    await editor.row("Needs Attention", title).and(editor.page.locator(".selected")).waitFor();
  }
});

test("Repair All fills the chat, or where there is none the clipboard", async () => {
  await editor.palette("Freshet: Repair All with Assistant");
  await editor.page.locator(".interactive-input-part .view-lines", { hasText: "pathrule_list_pending_refreshes" }).waitFor();
  await editor.page.getByText("Build with Agent").waitFor();
  await editor.driver("command", "workbench.action.closeAuxiliaryBar");

  await editor.driver("setting", "chat.disableAIFeatures", true);
  await editor.rowAction(editor.row("Needs Attention", "First"), "Repair");
  await editor.toast("is on your clipboard").waitFor();
  expect(await editor.driver("clipboard")).toContain(waiting);
});

test("I take over a claim after a confirmation, and the assistant's repair is then refused", async () => {
  await editor.rowAction(editor.row("Needs Attention", "Second"), "Take Over Task");
  await editor.page.locator(".monaco-dialog-box", { hasText: "Helper is working on this task" }).waitFor();
  expect(task(claimed).claimed_by).toBe("Helper");
  await editor.dialogButton("Take Over").click();
  await editor.row("Needs Attention", /Second, \d+ min left, You/).waitFor();
  await expect(assistant.call("pathrule_resolve_refresh", { refresh_id: claimed, status: "applied" })).rejects.toThrow("claimed");
});

test("saving a flagged entry offers to mark its task applied", async () => {
  await editor.row("Needs Attention", "First").click();
  await editor.showsText("About First.");
  await editor.typeAtEnd(" Mended.");
  await editor.save();
  await editor.clickToast("Does your edit repair it?", "Mark Applied");
  await eventually(() => expect(task(waiting).status).toBe("applied"));
});

test("I flag an entry, choosing the kind", async () => {
  await editor.menu(editor.row("Knowledge", "Third"), "Flag Entry as Stale");
  await editor.pick("Too narrow");
  await editor.answer("Say what looks wrong", "It holds for the API too");
  await editor.row("Needs Attention", "Third, It holds").waitFor();
  expect(freshet("refresh", "list").refreshes.at(-1)).toMatchObject({ kind: "too_narrow", subject_id: third });
});

test("an assistant's edit offers Review and Revert", async () => {
  const id = add("Edited");
  await assistant.call(...append(id, "A wrong guess."));
  await editor.clickToast('Helper edited "Edited"', "Review");
  await editor.page.locator(".monaco-diff-editor .modified .view-lines", { hasText: "wrong" }).first().waitFor();
  await editor.clickToast('Helper edited "Edited"', "Revert");
  await eventually(() => expect(freshet("show", id)).toMatchObject({ content: "About Edited.", version: 3 }));
});

test("an assistant's delete offers Undo", async () => {
  const id = add("Deleted");
  await assistant.call("pathrule_delete_memory", { memory_id: id });
  await editor.clickToast('Helper deleted "Deleted"', "Undo");
  await eventually(() => expect(freshet("show", id).archived).toBe(false));
});

test("a burst becomes one toast, with one review and one Undo", async () => {
  const [a, b, c] = ["A", "B", "C"].map((title) => add(title));
  const calls = [append(a, "One."), append(a, "Two."), append(b, "Three."), ["pathrule_delete_memory", { memory_id: c }]];
  await Promise.all(calls.map((call) => assistant.call(...call)));
  await editor.toast("Helper changed 3 entries").waitFor();
  expect(await editor.toast("Helper").count()).toBe(1);
  await editor.clickToast("Helper changed 3 entries", "Review");
  await editor.page
    .locator(".multiDiffEditor .view-lines", { hasText: /One|Three/ })
    .first()
    .waitFor();
  await editor.screenshot("burst-review");
  await editor.clickToast("Helper changed 3 entries", "Undo");
  await eventually(() => expect([a, b, c].map((id) => freshet("show", id).version)).toEqual([4, 3, 3]));
  expect(freshet("show", a).content).toBe("About A.");
});

test("History shows recent changes with no entry active, and compares any two versions of one", async () => {
  const id = add("Storied", "Alpha");
  for (const content of ["Beta", "Gamma", "Delta"]) freshet("edit", id, "--content", content);
  await editor
    .row("History", /^Storied, Edited/)
    .nth(2)
    .waitFor();
  await editor.rowAction(editor.row("History", /^Storied, Edited/).first(), "Undo This Change");
  await eventually(() => expect(freshet("show", id).content).toBe("Gamma"));

  await editor.palette("Freshet: Open Entry");
  await editor.page.keyboard.type("Storied");
  await editor.pick("Storied");
  await editor.row("History", /^v5 Reverted/).click();
  await editor.row("History", /^v2 Edited, You/).click({ modifiers: ["ControlOrMeta"] });
  await editor.menu(editor.row("History", /^v2 Edited/), "Compare Versions");
  await eventually(async () => expect(await editor.driver("activeTab")).toBe("Storied (v2 ↔ v5)"));

  await editor.palette("Freshet: Compare Versions");
  await editor.pick("v4");
  await editor.page.getByPlaceholder("Compare version 4 with").waitFor();
  await editor.pick("v1 Created");
  await eventually(async () => expect(await editor.driver("activeTab")).toBe("Storied (v1 ↔ v4)"));
});
