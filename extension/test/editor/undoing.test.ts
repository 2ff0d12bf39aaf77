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

/** Imports a new file, which is found in the preview by its name. A purged import never comes back, so the name is never used again. */
async function importOnly(file, ...headings) {
  writeFileSync(path.join(folder, file), headings.map((heading) => `## ${heading}\n\nAbout ${heading}.\n`).join("\n"));
  appendFileSync(path.join(folder, "CLAUDE.md"), `@${file}\n`);
  const preview = editor.page.locator(".quick-input-widget");
  const all = preview.getByRole("checkbox", { name: "Toggle all checkboxes" });
  await editor.palette("Freshet: Import Instruction Files");
  await editor.choice("Prices").waitFor();
  await all.click();
  await preview.locator(".quick-input-box input").fill(file);
  await editor.choice("Prices").waitFor({ state: "detached" });
  await all.click();
  await preview.getByRole("button", { name: "OK" }).click();
  await editor.toast(`Imported: ${headings.length} new`).waitFor();
}

withAndWithoutAutoSave((isAutoSaved) => {
  test("the import preview is filtered by file, and an import's toast undoes no other import", async () => {
    await importOnly(`harbours-${isAutoSaved}.md`, "Ports", "Docks");
    await importOnly(`boats-${isAutoSaved}.md`, "Ferries");
    await editor.palette("Freshet: Undo Last Import");
    await editor.toast("Entries taken back: 1").waitFor();
    await clickNotification("Imported: 1 new", "Undo");
    await editor.notification("That import has been undone already").waitFor();
    expect(freshet("list").entries.map(({ title }) => title)).toEqual(["Ports", "Docks"]);
  });

  test("Update from File and Apply to File are on their diffs and in the palette, after their toasts have gone", async () => {
    const file = `tides-${isAutoSaved}.md`;
    writeFileSync(path.join(folder, file), "## Tides\n\nTwice a day.\n");
    freshet("import", file);
    const { id } = scratch.entry(folder, "Tides");
    const propose = async (command) => {
      await editor.palette(`Freshet: ${command}`);
      await editor.toast("Make this change").waitFor();
      await editor.clearToasts();
    };
    freshet("edit", id, "--content", "Never.");
    await row("Tides, memory, drifted").click();
    await editor.showsText("Never.");
    await editor.driver("command", "workbench.action.keepEditor");
    await propose("Update from File");
    await editor.palette("Freshet: Update from File");
    await eventually(() => expect(freshet("show", id).content).toContain("Twice a day."));
    freshet("edit", id, "--content", "Most days.");
    await editor.showsText("Most days.");
    await propose("Apply to File");
    await editor.tabButton("Apply to File").click();
    await eventually(() => expect(read(file)).toContain("Most days."));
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

  test("Undo Last Delete brings a section back into a tab that is being written in", async () => {
    const committed = read("AGENTS.md");
    await row("Prices").click();
    await editor.typeAtEnd("Typed.");
    await editor.showsText("Typed.");
    if (isAutoSaved) await eventually(async () => expect(await editor.driver("unsavedTabs")).toEqual([]));
    await editor.rowAction(row("Prices"), "Delete Entry");
    await editor.toast('Deleted "Prices"').waitFor();
    await editor.palette("Freshet: Undo Last Delete");
    await editor.toast('Restored "Prices"').waitFor();
    await editor.showsText(`${committed}Typed.`);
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

  test("Drifted goes when its cause does, with no save in the editor", async () => {
    freshet("add", "memory", "--title", "Signing in", "--content", "It is in `src/auth.ts`.");
    await row("Signing in, memory, drifted").waitFor();
    writeFileSync(path.join(folder, "src", "auth.ts"), "export {};\n");
    await row(/^Signing in, memory$/).waitFor();
  });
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
  await editor.expand("Findings");
  await editor.row("Findings", /^Lines, /).click();
  await editor.showsLine("Lines.md", "See `src/auth.ts`.");
  await editor.collapse("Findings");
  await editor.palette("Freshet: Fix All Findings");
  await editor.tabButton("Fix All Findings").click();
  await eventually(() => expect(read("AGENTS.md")).toContain("src/auth/session.ts"));
});

test("a claim that runs out leaves the views, though nothing is written", async () => {
  const now = new Date().toISOString();
  const lease_ends_at = new Date(Date.now() + 4000).toISOString();
  const task = {
    status: "in_progress",
    kind: "drift",
    reason: "It is old",
    claimed_by: "Helper",
    lease_ends_at,
    created_at: now,
  };
  const version = { id: "held", version: 1, version_id: "v", action: "create", kind: "memory", title: "Held", content: "Held." };
  const backup = path.join(scratch.dir, "held.jsonl");
  freshet("export", "--out", backup);
  appendFileSync(
    backup,
    `${JSON.stringify({ id: "held", kind: "memory", title: "Held", content: "Held.", versions: [version], refreshes: [task] })}\n`,
  );
  await editor.expand("Refresh Tasks");
  freshet("import", backup);
  await editor.row("Refresh Tasks", "Held, It is old").waitFor();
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
