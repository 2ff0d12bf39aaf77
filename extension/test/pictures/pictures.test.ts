import { readFileSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { test } from "vitest";
import { moreInstructions } from "../../../scripts/lib/demo";
import { scratch, sharedEditor } from "../support/suite";

// Every view, empty and full, in both themes. Each picture waits for what it is meant to show.
const editor = sharedEditor({
  "workbench.layoutControl.enabled": false,
  "window.commandCenter": false,
  "breadcrumbs.enabled": false,
});
const folder = scratch.demo("tidepool", moreInstructions);
const freshet = (...args) => scratch.freshet(folder, ...args);
const idOf = (title) => freshet("list").sections.find((section) => section.title === title).id;

/** `point` puts the pointer where the picture needs it. */
async function picture(name, point = async () => {}) {
  await editor.page.mouse.move(900, 700);
  for (const [theme, colours, mark] of [
    ["light", "Default Light Modern", ".vs"],
    ["dark", "Default Dark Modern", ".vs-dark"],
  ]) {
    await editor.driver("setting", "workbench.colorTheme", colours);
    await editor.page.locator(`.monaco-workbench${mark}`).waitFor();
    await point();
    await editor.page.waitForTimeout(700); // nothing says when the text has been coloured again
    await editor.screenshot(`${name}-${theme}`);
  }
}

test("empty", async () => {
  await editor.open({ folder: scratch.bareDemo("empty") });
  await editor.showSidebar();
  await editor.expand("Archive");
  await editor.view("Knowledge").getByRole("button", { name: "Connect Assistants" }).waitFor();
  await picture("empty");
});

test("sections and check", async () => {
  await editor.open({ folder });
  await editor.showSidebar();
  await editor.view("History").locator(".pane-header").click();
  await editor.row("Knowledge", "Conventions").click();
  await editor.squiggle().waitFor();
  await picture("sections");
  await editor.driver("command", "editor.action.marker.next");
  await editor.page.locator(".marker-widget", { hasText: "moved to" }).waitFor();
  await picture("check");
  await editor.tidy();
});

test("flagged, review and applies", async () => {
  const assistant = await scratch.assistant(folder, "Assistant");
  const flag = (title, reason) => assistant.call("pathrule_request_refresh", { subject_id: idOf(title), reason });
  const task = await flag("Invoice numbers", "invoice.ts pads the number to six digits");
  const other = await flag("Refunds", "Refunds can be in any currency now");
  await assistant.call("pathrule_get_refresh_brief", { refresh_id: other.refresh_id, claimed_by: "Assistant" });
  await editor.row("Needs Attention", /^Invoice numbers/).click();
  await editor.lens("Repair with assistant").waitFor();
  await picture("flagged");

  await editor.expand("History");
  const content_edit = { op: "str_replace", find: "five", replace: "six" };
  await assistant.call("pathrule_update_memory", { memory_id: task.subject_id, content_edit, refresh_id: task.refresh_id });
  await assistant.close();
  await editor.row("History", /^v2 Repaired/).click();
  await editor.toast("Assistant edited").hover(); // a toast under the pointer stays
  await picture("review");
  await editor.tidy();

  freshet("add", "skill", "--title", "Cut a release", "--content", "1. Run the tests.\n2. Tag the commit.\n");
  freshet("delete", idOf("Time zones"));
  await editor.expand("Archive");
  await editor.row("Knowledge", "Cut a release").click();
  await editor.row("Archive", "Time zones").waitFor();
  await picture("full");

  await editor.driver("open", path.join(folder, "src", "billing", "invoice.ts"));
  await editor.lens("refresh task").waitFor();
  await editor.driver("command", "workbench.files.action.showActiveFileInExplorer");
  await picture("explorer");
  await editor.lens("refresh task").click();
  await editor.choice("Invoices").waitFor();
  await picture("applies");
});

test("what needs attention, and a preview", async () => {
  await editor.page.keyboard.press("Escape");
  await editor.tidy();
  freshet("verify", "AGENTS.md:7", "--cite", "src/auth/session.ts:4");
  const source = path.join(folder, "src", "auth", "session.ts");
  writeFileSync(source, readFileSync(source, "utf8").replace("ageInDays > sessionDays", "ageInDays >= sessionDays"));
  await editor.showSidebar();
  freshet("refresh", "request", idOf("Prices"), "--reason", "Prices have had a currency since the shop opened in Norway");
  for (const view of ["History", "Archive"]) await editor.collapse(view);
  await editor.row("Needs Attention", "Prices, Prices have").waitFor();
  await editor.row("Needs Attention", "src/auth.ts moved").click();
  await editor.squiggle().waitFor();
  await picture("findings");

  await editor.palette("Freshet: Fix All Findings");
  await editor.tabButton("Fix All Findings").waitFor();
  await picture("fixes");
  await editor.tidy();
});

test("a conflict", async () => {
  for (const view of ["Knowledge", "History"]) await editor.expand(view);
  await editor.row("Knowledge", "Cut a release").click();
  await editor.showsText("Tag the commit");
  await editor.typeAtEnd("3. Push the tag.");
  freshet("edit", scratch.entry(folder, "Cut a release").id, "--content", "1. Run all the tests.\n2. Tag the commit.\n");
  await editor.save();
  await editor.tabButton("Save Mine").waitFor();
  await picture("conflict");
});

test("a verified statement whose code has changed", async () => {
  await editor.tidy();
  const shop = scratch.demo("shop");
  const edit = (file, find, replacement) =>
    writeFileSync(path.join(shop, file), readFileSync(path.join(shop, file), "utf8").replace(find, replacement));
  edit(
    "AGENTS.md",
    /Sign-in.*\n.*\n/,
    "- Sessions live in `src/auth/session.ts`.\n- A session expires once it is over 30 days old.\n",
  );
  edit("src/billing/AGENTS.md", "is given out when the payment settles", "has six digits");
  scratch.freshet(shop, "verify", "AGENTS.md:7", "--cite", "src/auth/");
  scratch.freshet(shop, "verify", "AGENTS.md:8", "--cite", "src/auth/session.ts:1-5");
  scratch.freshet(shop, "verify", "src/billing/AGENTS.md:3", "--cite", "src/billing/invoice.ts:2");
  for (const { id, state } of scratch.freshet(shop, "audit").statements) {
    if (state === "unverified") scratch.freshet(shop, "verify", id, "--advice");
  }
  scratch.git(shop, "add", ".");
  scratch.git(shop, "commit", "-m", "Verify the instructions");
  edit("src/auth/session.ts", "30", "14");

  await editor.open({ folder: shop });
  await editor.page.setViewportSize({ width: 1280, height: 760 });
  await editor.showSidebar();
  await editor.collapse("History");
  await editor.driver("open", path.join(shop, "AGENTS.md"));
  await editor.driver("command", "workbench.action.newGroupBelow");
  await editor.row("Needs Attention", "Changed since it was verified").click();
  await editor.page.locator(".monaco-diff-editor .char-insert").first().waitFor();
  await picture("verified", async () => {
    const statement = editor.page.locator(".view-line", { hasText: /^-.A.session.expires/ });
    await statement.hover({ position: { x: 330, y: 8 } });
    await editor.page.locator(".monaco-hover", { hasText: "Is it still true?" }).waitFor();
  });
});
