import * as path from "node:path";
import { test } from "vitest";
import { scratch, sharedEditor } from "../support/suite";

// Every view, empty and full, in both themes. Each picture waits for what it is meant to show.
const editor = sharedEditor({
  "workbench.layoutControl.enabled": false,
  "window.commandCenter": false,
  "breadcrumbs.enabled": false,
});
const folder = scratch.demo();
const freshet = (...args) => scratch.freshet(folder, ...args);
const idOf = (title) => scratch.entry(folder, title).id;

async function picture(name) {
  await editor.page.mouse.move(900, 700);
  for (const [theme, colours, mark] of [
    ["light", "Default Light Modern", ".vs"],
    ["dark", "Default Dark Modern", ".vs-dark"],
  ]) {
    await editor.driver("setting", "workbench.colorTheme", colours);
    await editor.page.locator(`.monaco-workbench${mark}`).waitFor();
    await editor.page.waitForTimeout(700); // nothing says when the text has been coloured again
    await editor.screenshot(`${name}-${theme}`);
  }
}

test("empty", async () => {
  await editor.open({ folder });
  await editor.showSidebar();
  await editor.expand("Archive");
  await editor.view("Knowledge").getByRole("button", { name: "Import Instruction Files" }).waitFor();
  await picture("empty");
});

test("check", async () => {
  await editor.driver("open", path.join(folder, "AGENTS.md"));
  await editor.page.locator(".squiggly-warning").first().waitFor();
  await editor.driver("command", "editor.action.marker.next");
  await editor.page.locator(".marker-widget", { hasText: "moved to" }).waitFor();
  await picture("check");
  await editor.tidy();
});

test("flagged, review and applies", async () => {
  freshet("import");
  freshet("add", "skill", "--title", "Cut a release", "--content", "1. Run the tests.\n2. Tag the commit.\n");
  freshet("delete", freshet("add", "memory", "--title", "Launch freeze", "--content", "No deploys until the launch.").id);
  const assistant = await scratch.assistant(folder, "Assistant");
  const flag = (title, reason) => assistant.call("pathrule_request_refresh", { subject_id: idOf(title), reason });
  const task = await flag("Sessions", "src/auth.ts moved to src/auth/session.ts");
  const other = await flag("Refunds", "Refunds can be in any currency now");
  await assistant.call("pathrule_get_refresh_brief", { refresh_id: other.refresh_id, claimed_by: "Assistant" });
  await editor.row("Refresh Tasks", "Sessions").click();
  await editor.lens("Repair with assistant").waitFor();
  await picture("full");
  await editor.view("Archive").locator(".pane-header").click();
  await picture("flagged");

  const content_edit = { op: "str_replace", find: "src/auth.ts", replace: "src/auth/session.ts" };
  await assistant.call("pathrule_update_memory", { memory_id: idOf("Sessions"), content_edit, refresh_id: task.refresh_id });
  await assistant.close();
  await editor.row("History", /^v2 Repaired/).click();
  await editor.toast("Assistant edited").hover(); // a toast under the pointer stays
  await picture("review");
  await editor.tidy();

  await editor.driver("open", path.join(folder, "src", "billing", "invoice.ts"));
  await editor.lens("needs refresh").waitFor();
  await editor.driver("command", "workbench.files.action.showActiveFileInExplorer");
  await picture("explorer");
  await editor.lens("needs refresh").click();
  await editor.choice("Invoices").waitFor();
  await picture("applies");
});
