import { beforeAll, beforeEach, expect, test } from "vitest";
import { eventually } from "../../../scripts/lib/waiting";
import { scratch, sharedEditor } from "../support/suite";

const editor = sharedEditor();
const folder = scratch.bareDemo("tide pool ığ #1");
const freshet = (...args) => scratch.freshet(folder, ...args);

async function addAndOpen(title, content) {
  const { id } = freshet("add", "memory", "--title", title, "--content", content);
  await editor.row("Knowledge", title).click();
  await editor.showsText(content);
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
  await editor.pick("Freshet's store");
  await editor.answer("What should an assistant know", "Never use floats.");
  await editor.showsText("Never use floats.");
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
  await editor.showsText("Port 4000.");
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
  await editor.answer("Why is it still true", "Checked today");
  await eventually(() => expect(freshet("refresh", "show", second)).toMatchObject({ status: "rejected", note: "Checked today" }));
});

test("front matter is completed, and a bad field refuses the save and keeps the text", async () => {
  const id = await addAndOpen("Fielded", "Body.");
  const suggestion = (name) => editor.page.locator(".suggest-widget .monaco-list-row", { hasText: name }).first();
  await editor.page.locator(".editor-instance .view-lines").click();
  await editor.driver("select", 2, 12, 2, 12);
  await editor.page.getByText("Ln 3, Col 13").waitFor();
  await editor.page.keyboard.press("Control+Space");
  await suggestion("src").click();
  await editor.page.keyboard.press("Enter");
  await editor.page.keyboard.press("Control+Space");
  await suggestion("activation").click();
  await editor.page.keyboard.type("never");
  await editor.page.locator(".squiggly-error").first().waitFor();
  await editor.save();
  await editor.toast("is not a valid activation").waitFor();
  await editor.showsText("activation: never");
  expect(freshet("show", id).version).toBe(1);

  for (const _ of "never") await editor.page.keyboard.press("Backspace");
  await editor.page.keyboard.press("Control+Space");
  await suggestion("on_request").click();
  await editor.save();
  await eventually(() => expect(freshet("show", id)).toMatchObject({ activation: "on_request", node_path: "/src" }));
});

test("a tab takes its entry's new title, and unsaved text survives a reload of the window", async () => {
  const id = await addAndOpen("Before", "Lasting.");
  freshet("edit", id, "--title", "After");
  await eventually(async () => expect(await editor.driver("tabs")).toEqual(["After.md"]));
  await editor.typeAtEnd(" Unsaved.");
  await editor.page.locator(".tab.dirty").waitFor();
  await editor.server.backedUp("Unsaved.");
  await editor.reload();
  // VS Code saves its layout every few seconds, so an earlier tab may come back in front.
  await editor.page.locator(".tab.dirty", { hasText: "After.md" }).click();
  await editor.showsText("Lasting. Unsaved.");
  await editor.typeAtEnd(" More.");
  await editor.save();
  await eventually(() => expect(freshet("show", id)).toMatchObject({ title: "After", content: "Lasting. Unsaved. More." }));
});

test("a killed backend restarts, and unsaved text is kept", async () => {
  const id = await addAndOpen("Survivor", "Before.");
  await editor.typeAtEnd(" Unsaved.");
  // The backend of the window before the reload has gone with it.
  await eventually(() => expect(editor.server.backends()).toHaveLength(1));
  const [killed] = editor.server.backends();
  process.kill(killed, "SIGKILL");
  await eventually(() => expect(editor.server.backends().filter((pid) => pid !== killed)).toHaveLength(1));
  await editor.save();
  await editor.row("History", "v2 Edited").waitFor();
  expect(freshet("show", id).content).toBe("Before. Unsaved.");
});

test("markup in a title or reason stays text in lenses, tooltips and toasts", async () => {
  const id = await addAndOpen("[run](command:workbench.action.terminal.new)", "Bait.");
  const bait = "<b>bold</b> $(bug) [run](command:workbench.action.terminal.new)";
  freshet("refresh", "request", id, "--reason", bait);
  await editor.lens("<b>bold</b>").waitFor();
  expect(await editor.lens("<b>bold</b>").locator("b, .codicon").count()).toBe(0);
  await editor.row("Needs Attention", "<b>bold</b>").first().hover();
  const tooltip = editor.page.locator(".monaco-hover", { hasText: "<b>bold</b>" });
  await tooltip.waitFor();
  expect(await tooltip.locator("a[data-href], a[href], b").count()).toBe(0);

  await editor.palette("Freshet: Delete Entry");
  await editor.toast("command:workbench").waitFor();
  expect(await editor.toast("command:workbench").locator(".notification-list-item-message a").count()).toBe(0);
});

test("the archive restores, and purges only after a confirmation", async () => {
  const [kept, doomed] = ["Kept", "Doomed"].map((title) => freshet("add", "memory", "--title", title, "--content", "x").id);
  freshet("delete", kept, doomed);
  await editor.collapse("Needs Attention");
  await editor.expand("Archive");
  await editor.row("Archive", "Kept").click();
  await editor.lens("kept in the archive").waitFor();
  await editor.typeAtEnd("!");
  await editor.page
    .getByText(/read-only/)
    .first()
    .waitFor();
  expect(await editor.driver("activeText")).toMatch(/x$/);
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
