import { appendFileSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { expect, test } from "vitest";
import { eventually } from "../../../scripts/lib/waiting";
import { sandbox } from "../support/sandbox";
import { scratch, sharedEditor, withAndWithoutAutoSave } from "../support/suite";

// An Undo undoes the thing that offered it, or says why not, and a move or a purge leaves nothing behind.
const editor = sharedEditor();
const { folder, freshet, purge, add, read, row } = sandbox(editor, "undoing");
const isArchived = (id) => freshet("show", id).archived;

/** A toast goes after some seconds, and its buttons stay in the list of notifications. */
async function clickNotification(text, button) {
  const notification = editor.page.locator(".notifications-center .notification-list-item", { hasText: text });
  await editor.driver("command", "notifications.showList");
  await notification.getByRole("button", { name: button, exact: true }).click();
}

async function deleteRows(first, ...others) {
  await row(others.at(-1) ?? first).waitFor();
  await row(first).click();
  for (const name of others) await row(name).click({ modifiers: ["ControlOrMeta"] });
  await editor.rowAction(row(first), "Delete Entry");
  await row(first).waitFor({ state: "detached" });
}

/** A claim lasts half an hour, and only an export can bring one that is nearly over. */
function addClaimed(title, seconds) {
  const task = {
    status: "in_progress",
    kind: "drift",
    reason: `${title} is old`,
    claimed_by: "Helper",
    lease_ends_at: new Date(Date.now() + 1000 * seconds).toISOString(),
    created_at: new Date().toISOString(),
  };
  const entry = { id: `held${seconds}`, kind: "memory", title, content: "Held." };
  const version = { ...entry, version: 1, version_id: `v${seconds}`, action: "create" };
  const backup = path.join(scratch.dir, "held.jsonl");
  freshet("export", "--out", backup);
  appendFileSync(backup, `${JSON.stringify({ ...entry, versions: [version], refreshes: [task] })}\n`);
  freshet("import", backup);
}

/** Opens an entry whose short claim is seen in its row and its lens. One that ends before it is drawn proves nothing, so a slow machine gets a longer one. */
async function showShortClaim() {
  for (const seconds of [4, 10, 25]) {
    const title = `Held for ${seconds} s`;
    addClaimed(title, seconds);
    await editor.row("Needs Attention", title).click();
    await editor.lens(`${title} is old`).waitFor();
    const signs = [editor.lens("Being repaired by Helper"), editor.row("Needs Attention", `${title}, 1 min left, Helper`)];
    if ((await Promise.all(signs.map((sign) => sign.isVisible()))).every(Boolean)) return title;
  }
  throw new Error("No claim was ever shown");
}

withAndWithoutAutoSave((isAutoSaved) => {
  test("Undo Last Delete brings a section back into a tab that is being written in", async () => {
    const written = `${read("AGENTS.md")}\n## Pasted\n\nJust now.\n`;
    await row("Prices").click();
    await editor.pasteOver(written);
    // The save redraws the tree, and a click in that moment would have no row.
    if (isAutoSaved) await row("Pasted").waitFor();
    await editor.rowAction(row("Prices"), "Delete Entry");
    await editor.toast('Deleted "Prices"').waitFor();
    await editor.palette("Freshet: Undo Last Delete");
    await editor.toast('Restored "Prices"').waitFor();
    await editor.showsText(written);
  });
});

test("two equal changes by an assistant have a toast each, which reverts its own", async () => {
  const id = add("Guessed");
  const assistant = await scratch.assistant(folder, "Helper");
  const append = (text) => assistant.call("pathrule_update_memory", { memory_id: id, content_edit: { op: "append", text } });
  await append("One.");
  await editor.toast('Helper edited "Guessed".').waitFor();
  await append("Two.");
  await editor.toast('Helper edited "Guessed". (2)').waitFor();
  await assistant.close();
  await clickNotification("(2)", "Revert");
  await eventually(() => expect(freshet("show", id).content).toMatch(/One\.$/));
  await clickNotification('Helper edited "Guessed".', "Revert");
  await eventually(() => expect(freshet("show", id).content).toBe("About Guessed."));
});

test("an Undo of a delete restores what it can, and says what became of the rest", async () => {
  const again = add("Again");
  await deleteRows("Again");
  freshet("restore", again);
  freshet("edit", again, "--content", "Newer.");
  freshet("delete", again);
  await clickNotification('Deleted "Again"', "Undo");
  await editor.notification('left in the archive: "Again"').waitFor();
  expect(isArchived(again)).toBe(true);

  const [kept, back, purged] = ["Kept", "Back", "Purged"].map((title) => add(title));
  await deleteRows("Kept", "Back", "Purged");
  await editor.clearToasts();
  freshet("restore", back);
  await purge(purged);
  await editor.palette("Freshet: Undo Last Delete");
  await editor.toast('Restored "Kept". Back already: "Back". Gone for good: 1.').waitFor();
  expect(isArchived(kept)).toBe(false);
});

test("a moved rule takes its globs, and a place moves no duplicate and nothing that the filter hides", async () => {
  const addRule = (title, ...flags) => freshet("add", "rule", "--title", title, "--content", "Always.", ...flags).id;
  const rule = addRule("Typed", "--path", "web", "--glob", "web/**/*.tsx");
  const hidden = add("Hidden", "--path", "app");
  addRule("Typed", "--path", "lib");
  await row(/^lib, 1/).waitFor();
  await row("Typed").nth(1).waitFor();
  await editor.menu(row("Typed").last(), "Move Entry");
  await editor.answer("Where it applies", "app");
  await row(/^app, 2/).waitFor();
  expect(freshet("show", rule)).toMatchObject({ node_path: "/app", globs: ["app/**/*.tsx"] });

  await editor.palette("Freshet: Filter Knowledge");
  await editor.pick("Rules");
  // A place shows its new count while the rows under it are still being replaced.
  await row("Hidden").waitFor({ state: "detached" });
  await editor.menu(row(/^app, 1/), "Rename");
  await editor.answer("Where it applies", "lib");
  expect(await editor.refusedAnswer("more than one rule titled")).toBe("lib");
  await editor.answer("more than one rule titled", "site");
  await row(/^site, 1/).waitFor();
  expect([rule, hidden].map((id) => freshet("show", id).node_path)).toEqual(["/site", "/app"]);
  await editor.palette("Freshet: Clear Filter");
});

test("a purge closes the tabs of the entry's versions", async () => {
  const id = add("Secret");
  await editor.expand("History");
  await row("Secret").click();
  await editor.row("History", /^v1 Created/).click();
  await eventually(async () => expect(await editor.driver("activeTab")).toBe("Secret (v1)"));
  freshet("delete", id);
  await purge(id);
  await eventually(async () => expect(await editor.driver("tabs")).toEqual([]));
  await editor.collapse("History");
});

test("The mark of a stale entry goes when its cause does, with no save in the editor", async () => {
  freshet("add", "memory", "--title", "Signing in", "--content", "It is in `src/auth.ts`.");
  await row("Signing in, memory, stale").waitFor();
  writeFileSync(path.join(folder, "src", "auth.ts"), "export {};\n");
  await row(/^Signing in, memory$/).waitFor();
});

test("the archive shows a deleted section, and not the namesake that has taken its place", async () => {
  writeFileSync(path.join(folder, "CLAUDE.md"), "## Note\n\nThe first.\n\n## Note\n\nThe second.\n");
  await row("CLAUDE.md, 2").waitFor();
  await editor.rowAction(row("Note").first(), "Delete Entry");
  await editor.expand("Archive");
  await editor.row("Archive", "Note").click();
  await editor.showsText("The first.");
  await editor.collapse("Archive");
});

test("an entry's finding opens at its line, and Fix All is on its diff", async () => {
  freshet("add", "memory", "--title", "Lines", "--content", "One.\n\nSee `src/auth.ts`.\n");
  await editor.expand("Needs Attention");
  await editor.row("Needs Attention", /^Lines, /).click();
  await editor.showsLine("Lines.md", "See `src/auth.ts`.");
  await editor.collapse("Needs Attention");
  await editor.palette("Freshet: Fix All Findings");
  await editor.tabButton("Fix All Findings").click();
  await eventually(() => expect(read("AGENTS.md")).toContain("src/auth/session.ts"));
});

test("a claim that runs out leaves the views and the lens, though nothing is written", async () => {
  await editor.expand("Needs Attention");
  const title = await showShortClaim();
  await editor.row("Needs Attention", `${title}, ${title} is old`).waitFor();
  await editor.lens("Repair with assistant").waitFor();
  expect(await editor.lens("Being repaired by").count()).toBe(0);
});

test("Undo Last Delete outlasts a reload of the window", async () => {
  const id = add("Lasting");
  await deleteRows("Lasting");
  await editor.toast('Deleted "Lasting"').waitFor();
  await editor.clearToasts();
  await editor.reload();
  await editor.showSidebar();
  await row("Prices").waitFor();
  await editor.palette("Freshet: Undo Last Delete");
  await eventually(() => expect(isArchived(id)).toBe(false));
});
