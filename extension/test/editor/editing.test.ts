import { beforeAll, beforeEach, expect, test } from "vitest";
import { eventually } from "../support/editor";
import { sharedEditor } from "../support/suite";

const { scratch, editor } = sharedEditor();
const folder = scratch.demo("tide pool ığ #1");
const freshet = (...args) => scratch.freshet(folder, ...args);
const activeTextHas = (text) => eventually(async () => expect(await editor.driver("activeText")).toContain(text));

async function addAndOpen(title, content) {
  const { id } = freshet("add", "memory", "--title", title, "--content", content);
  await editor.row("Knowledge", title).click();
  await activeTextHas(content);
  return id;
}

beforeAll(async () => {
  await editor.open({ folder });
  await editor.showSidebar();
});

beforeEach(() => editor.tidy());

test("New Rule makes an entry and opens it", async () => {
  await editor.palette("Freshet: New Rule");
  await editor.answer("A short title", "Money");
  await editor.answer("Where it applies", "src/billing");
  await editor.answer("What should an assistant know", "Never use floats.");
  await activeTextHas("Never use floats.");
  expect(scratch.entry(folder, "Money")).toMatchObject({ kind: "rule", node_path: "/src/billing", priority: "medium" });
});

test("each save makes a version", async () => {
  const id = await addAndOpen("Saved", "One.");
  for (const [text, version] of [
    [" Two.", 2],
    [" Three.", 3],
  ]) {
    await editor.typeAtEnd(text);
    await editor.save();
    await editor.row("History", `v${version} Edited`).waitFor();
  }
  expect(freshet("show", id)).toMatchObject({ content: "One. Two. Three.", version: 3 });
});

test("a clean tab follows an outside edit, and can be saved after it", async () => {
  const id = await addAndOpen("Followed", "Port 3000.");
  freshet("edit", id, "--content", "Port 4000.");
  await activeTextHas("Port 4000.");
  await editor.typeAtEnd(" Mine.");
  await editor.save();
  await eventually(() => expect(freshet("show", id).content).toBe("Port 4000. Mine."));
});

test("a save over someone else's edit, even one of the same length, is a conflict", async () => {
  const id = await addAndOpen("Contested", "Port 3000.");
  await editor.typeAtEnd(" Mine.");
  freshet("edit", id, "--content", "Port 4000.");
  await editor.row("History", "v2 Edited").waitFor();
  await editor.save();

  const toast = editor.toast("was changed while you were editing it");
  await toast.waitFor();
  await editor.page.locator(".monaco-diff-editor .view-lines", { hasText: "4000" }).first().waitFor();
  await editor.screenshot("conflict");
  expect(freshet("show", id)).toMatchObject({ content: "Port 4000.", version: 2 });

  await toast.getByRole("button", { name: "Save Mine" }).click();
  await eventually(() => expect(freshet("show", id)).toMatchObject({ content: "Port 3000. Mine.", version: 3 }));
});

test("Mark applied and Reject close a task from its CodeLens", async () => {
  const id = await addAndOpen("Doubted", "Maybe.");
  const first = freshet("refresh", "request", id, "--reason", "First doubt").refresh_id;
  await editor.lens("Mark applied").click();
  await editor.lens("First doubt").waitFor({ state: "detached" });
  expect(freshet("refresh", "show", first).status).toBe("applied");

  const second = freshet("refresh", "request", id, "--reason", "Second doubt").refresh_id;
  await editor.lens("Reject").click();
  await editor.answer("Why is the entry still true", "Checked today");
  await eventually(() => expect(freshet("refresh", "show", second)).toMatchObject({ status: "rejected", note: "Checked today" }));
});

test("a link in a title stays text in the toast", async () => {
  await addAndOpen("[run](command:workbench.action.terminal.new)", "Bait.");
  await editor.palette("Freshet: Delete Entry");
  await editor.toast("command:workbench").waitFor();
  expect(await editor.toast("command:workbench").locator(".notification-list-item-message a").count()).toBe(0);
});

test("the archive restores, and purges only after a confirmation", async () => {
  const [kept, doomed] = ["Kept", "Doomed"].map((title) => freshet("add", "memory", "--title", title, "--content", "x").id);
  freshet("delete", kept, doomed);
  await editor.view("Archive").locator(".pane-header").click();
  await editor.rowAction(editor.row("Archive", "Kept"), "Restore Entry");
  await editor.row("Knowledge", "Kept").waitFor();

  await editor.palette("Freshet: Purge Entry");
  await editor.pick("Doomed");
  await editor.page.locator(".monaco-dialog-box", { hasText: "This is permanent" }).waitFor();
  expect(freshet("show", doomed).archived).toBe(true);
  await editor.dialogButton("Purge").click();
  await editor.row("Archive", "Doomed").waitFor({ state: "detached" });
  expect(() => freshet("show", doomed)).toThrow("No entry has the id");
});
