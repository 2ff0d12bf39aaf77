import * as path from "node:path";
import { beforeAll, beforeEach, expect, test } from "vitest";
import { lateAnswers } from "../support/lateAnswers";
import { scratch, sharedEditor } from "../support/suite";

const { program, hold } = lateAnswers(scratch);
const editor = sharedEditor({ "freshet.path": program });
const folder = scratch.bareDemo("races");
const freshet = (...args) => scratch.freshet(folder, ...args);
const add = (title, ...flags) => freshet("add", "memory", "--title", title, "--content", `About ${title}.`, ...flags).id;
const row = (name) => editor.row("Knowledge", name);
const selected = (name) => row(name).and(editor.page.locator(".selected"));
const explorer = () => editor.page.locator(".explorer-folders-view");
const reload = () => editor.driver("command", "freshet.reload");
const topEntries = /listEntries.*"path":"\/"/;

const [open, clicked, spared] = ["Open", "Clicked", "Spared"].map((title) => add(title));
add("Billing", "--path", "src/billing");
add("Signing in", "--path", "src/auth");

/** Takes a round trip to the backend, so whatever it had answered before has been acted on. */
async function openEntry() {
  await editor.driver("command", "freshet.openEntry", { folder, id: open });
  await editor.showsText("About Open.");
}

async function showExplorer() {
  await editor.driver("command", "workbench.view.explorer");
  await explorer().getByRole("treeitem", { name: "src" }).first().waitFor();
}

beforeAll(async () => {
  await editor.open({ folder });
  await editor.showSidebar();
  // These tests need the room.
  for (const view of ["History", "Needs Attention"]) await editor.view(view).locator(".pane-header").click();
  await row("Signing in").waitFor();
});

beforeEach(() => editor.tidy());

test("following the active file does not bring back a view that I left while it was reloading", async () => {
  const release = await hold(topEntries, reload);
  await editor.driver("open", path.join(folder, "src", "billing", "invoice.ts"));
  await editor.lens("4 memories").waitFor();
  await showExplorer();
  await release();
  await openEntry();
  await editor.driver("open", path.join(folder, "src", "billing", "invoice.ts"));
  await editor.lens("4 memories").waitFor();
  expect(await explorer().isVisible()).toBe(true);

  await editor.showSidebar();
  await selected("billing").waitFor();
});

test("the tree follows the file that is active now, when the answer for the one before comes late", async () => {
  await editor.driver("open", path.join(folder, "src", "billing", "invoice.ts"));
  await editor.lens("4 memories").waitFor();
  let following = Promise.resolve();
  const release = await hold(/describeFolder.*invoice/, () => {
    following = editor.driver("command", "freshet.followActiveFile");
  });
  await editor.driver("open", path.join(folder, "src", "auth", "session.ts"));
  await selected("auth").waitFor();
  await release();
  await following;
  expect(await selected("auth").isVisible()).toBe(true);
});

test("a row's button acts on that row while the view is reloading", async () => {
  await openEntry();
  const release = await hold(topEntries, () => add("Meanwhile"));
  await editor.rowAction(row("Clicked"), "Delete Entry");
  await editor.toast('Deleted "Clicked"').waitFor();
  await release();
  await row("Meanwhile").waitFor();
  await row("Clicked").waitFor({ state: "detached" });
  expect([clicked, open].map((id) => freshet("show", id).archived)).toEqual([true, false]);
});

test("a button whose row VS Code has lost says so, and does not act on the open entry", async () => {
  await openEntry();
  await showExplorer();
  await reload();
  // A view that was hidden during a change shows its old rows until it has the new ones.
  const release = await hold(topEntries, () => editor.showSidebar());
  await editor.rowAction(row("Spared"), "Delete Entry");
  await editor.toast("nothing was done").waitFor();
  await release();
  expect([spared, open].map((id) => freshet("show", id).archived)).toEqual([false, false]);
});

test("a late count does not replace a newer one on the badge", async () => {
  const badge = (count) => editor.page.getByRole("tab", { name: `Needs attention: ${count}` }).first();
  const flag = (id) => freshet("refresh", "request", id, "--reason", "It is old");
  const release = await hold(/listRefreshes.*"limit":1\b/, () => flag(open));
  flag(spared);
  await badge(2).waitFor();
  await release();
  await openEntry();
  // While a view loads, its progress takes the count's place.
  await badge(2).waitFor();
});
