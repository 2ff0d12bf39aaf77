import { readFileSync } from "node:fs";
import * as path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { eventually } from "../../../scripts/lib/waiting";
import { scratch, sharedEditor } from "../support/suite";

const editor = sharedEditor();
const folder = scratch.demo("drift");
const agentsFile = path.join(folder, "AGENTS.md");
const freshet = (...args) => scratch.freshet(folder, ...args);
const squiggle = () => editor.page.locator(".squiggly-warning").first();

async function quickFix(title) {
  await squiggle().waitFor();
  await editor.driver("command", "editor.action.marker.next");
  await editor.page.keyboard.press("Escape");
  await editor.driver("command", "editor.action.quickFix");
  const rows = editor.page.locator(".action-widget .monaco-list-row");
  await rows.filter({ hasText: title }).waitFor();
  await editor.screenshot(`quick-fix-${title.split(" ")[0].toLowerCase()}`);
  // The menu ignores the pointer until it has moved, so the keyboard is surer.
  await eventually(async () => {
    if (await editor.page.locator(".action-widget .monaco-list-row.focused", { hasText: title }).isVisible()) return;
    await editor.page.keyboard.press("ArrowDown");
    throw new Error(`${title} is not focused`);
  });
  await editor.page.keyboard.press("Enter");
}

beforeAll(async () => {
  await editor.open({ folder });
  await editor.showSidebar();
});

test("the import preview leaves out what I untick, and Undo takes the import back", async () => {
  await editor.palette("Freshet: Import Instruction Files");
  await editor.pick("Prices");
  await editor.screenshot("import-preview");
  await editor.page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
  await editor.row("Knowledge", "Conventions").waitFor();
  expect(scratch.entry(folder, "Prices")).toBeUndefined();

  await editor.toast("Imported: 5 new").getByRole("button", { name: "Undo" }).click();
  await editor.row("Knowledge", "Conventions").waitFor({ state: "detached" });
  expect(freshet("import").created).toBe(6);
  await editor.tidy();
});

test("Check leads to the stale line, where a quick fix writes the new path", async () => {
  await editor.palette("Freshet: Check for Stale Knowledge");
  await editor.pick("AGENTS.md:7");
  await quickFix("Use the new path");
  await squiggle().waitFor({ state: "detached" });
  await editor.save();
  await eventually(() => expect(readFileSync(agentsFile, "utf8")).toContain("`src/auth/session.ts`"));
});

test("a task on an imported entry shows on its heading in the file", async () => {
  const { refresh_id } = freshet("refresh", "request", scratch.entry(folder, "Prices").id, "--reason", "Prices are in euros now");
  await editor.lens("Prices are in euros now").waitFor();
  await editor.screenshot("heading-lens");
  await editor.lens("Mark applied").click();
  await eventually(() => expect(freshet("refresh", "show", refresh_id).status).toBe("applied"));
  await editor.tidy();
});

test("Update from File and Apply to File each show a diff first", async () => {
  // Only an edited import can disagree with its file.
  const edited = freshet("edit", scratch.entry(folder, "Sessions").id, "--content", "A session lasts a week.");
  await editor.row("Knowledge", "Sessions, memory, drifted").click();
  await quickFix("Update from File");
  await editor.page.locator(".monaco-diff-editor .char-insert").first().waitFor();
  expect(scratch.entry(folder, "Sessions").version).toBe(edited.version);
  await editor.toast("Make this change").getByRole("button", { name: "Update from File" }).click();
  await editor.row("Knowledge", /^Sessions, memory$/).waitFor();
  await editor.tidy();

  freshet("edit", scratch.entry(folder, "Prices").id, "--content", "Prices are whole euro cents.");
  await editor.row("Knowledge", "Prices, memory, drifted").click();
  await eventually(async () => expect(await editor.driver("activeText")).toContain("euro cents"));
  await editor.palette("Freshet: Apply to File");
  await editor.page.locator(".monaco-diff-editor .modified .view-lines", { hasText: "euro" }).first().waitFor();
  await editor.toast("Make this change").getByRole("button", { name: "Apply to File" }).click();
  await eventually(() =>
    expect(readFileSync(agentsFile, "utf8")).toContain("## Prices\n\nPrices are whole euro cents.\n\n## Conventions"),
  );
  await editor.tidy();
});

test("after a rename in the Explorer, one toast offers to update the entries", async () => {
  const ids = ["One", "Two"].map(
    (title) => freshet("add", "memory", "--title", title, "--content", `${title}: \`src/billing/invoice.ts\``).id,
  );
  await editor.driver("open", path.join(folder, "src", "billing", "invoice.ts"));
  await editor.row("Knowledge", "src/billing").and(editor.page.locator(".selected")).waitFor();
  await editor.driver("command", "workbench.files.action.showActiveFileInExplorer");
  await editor.page.locator(".explorer-folders-view").getByRole("treeitem", { name: "invoice.ts" }).click();
  await editor.page.keyboard.press("F2");
  await editor.page.locator(".explorer-folders-view input").fill("numbering.ts");
  await editor.page.keyboard.press("Enter");

  const toast = editor.toast("2 entries name the old path of invoice.ts");
  await toast.getByRole("button", { name: "Wait for the Merge" }).waitFor();
  await editor.screenshot("rename-toast");
  expect(freshet("show", ids[0]).version).toBe(1);
  await toast.getByRole("button", { name: "Update Now" }).click();
  for (const id of ids) await eventually(() => expect(freshet("show", id).content).toContain("`src/billing/numbering.ts`"));
});
