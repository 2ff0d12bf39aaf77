import { readFileSync } from "node:fs";
import * as path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { eventually } from "../../../scripts/lib/waiting";
import { scratch, sharedEditor } from "../support/suite";

const editor = sharedEditor();
const folder = scratch.demo("drift");
const agentsFile = path.join(folder, "AGENTS.md");
const freshet = (...args) => scratch.freshet(folder, ...args);

beforeAll(async () => {
  await editor.open({ folder });
  await editor.showSidebar();
});

test("the import preview leaves out what I untick, and Undo takes the import back", async () => {
  await editor.palette("Freshet: Import Instruction Files");
  await editor.pick("Prices");
  await editor.screenshot("import-preview");
  await editor.page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
  await editor.row("Knowledge", /^Conventions, rule$/).waitFor();
  await editor.row("Knowledge", "Prices, memory, AGENTS.md").waitFor();
  expect(scratch.entry(folder, "Prices")).toBeUndefined();

  await editor.toast("Imported: 5 new").getByRole("button", { name: "Undo" }).click();
  await editor.row("Knowledge", /^Conventions, rule$/).waitFor({ state: "detached" });
  expect(freshet("import").created).toBe(6);
  await editor.tidy();
});

test("Check leads to the stale line, where a quick fix writes the new path", async () => {
  await editor.palette("Freshet: Check for Stale Knowledge");
  await editor.pick("AGENTS.md:7");
  await editor.quickFix("Use the new path");
  await editor.squiggle().waitFor({ state: "detached" });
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
  await editor.quickFix("Update from File");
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

test("an assistant's repair of an import also mends its file, and reverting it in History reopens the task", async () => {
  const billing = () => readFileSync(path.join(folder, "src", "billing", "AGENTS.md"), "utf8");
  const { id } = scratch.entry(folder, "Invoices");
  const { refresh_id } = freshet("refresh", "request", id, "--reason", "It is given out at the order");
  const assistant = await scratch.assistant(folder, "Helper");
  const content_edit = { op: "str_replace", find: "payment settles", replace: "order is placed" };
  await assistant.call("pathrule_update_memory", { memory_id: id, content_edit, refresh_id });
  await assistant.close();
  expect(billing()).toContain("order is placed");

  await editor.row("Knowledge", "Invoices").click();
  await editor.row("History", /^v4 Repaired, Helper for You/).click();
  await editor.page.locator(".monaco-diff-editor .char-insert").first().waitFor();
  await editor.rowAction(editor.row("History", /^v3 /), "Revert to Version");
  await editor.row("Refresh Tasks", "Invoices, It is given out").waitFor();
  await eventually(() => expect(billing()).toContain("payment settles"));
  await editor.toast('Helper edited "Invoices"').waitFor();
  await editor.tidy();
});

test("Detach makes an import Freshet's own, and Follow File gives the rest back to their files", async () => {
  await editor.menu(editor.row("Knowledge", "Refunds"), "Detach from File");
  await editor.dialogButton("Detach").click();
  await editor.toast('Detached "Refunds"').waitFor();
  expect(scratch.entry(folder, "Refunds").origin.detached).toBe(true);

  await editor.palette("Freshet: Follow File");
  await editor.pick("All imported entries");
  await editor.toast("The file now speaks for 5 entries").waitFor();
  await editor.row("Knowledge", "Invoices, memory, needs refresh, src/billing/AGENTS.md").waitFor();
  expect(freshet("list").entries.map(({ title }) => title)).toEqual(["Refunds"]);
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
