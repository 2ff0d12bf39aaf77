import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { expect, test } from "vitest";
import { capture } from "../../../scripts/lib/run";
import { TeamServer } from "../../../scripts/lib/server";
import { eventually } from "../../../scripts/lib/waiting";
import { scratch, sharedEditor } from "../support/suite";

const editor = sharedEditor({
  "security.workspace.trust.enabled": true,
  "security.workspace.trust.startupPrompt": "never",
});
const [shop, blog] = ["shop", "günlük blog"].map((name) => scratch.bareDemo(name));

test("with no folder open, the view asks for one and the palette offers only what applies", async () => {
  await editor.open({ ew: "true" });
  await editor.showSidebar();
  await editor.view("Knowledge").getByRole("button", { name: "Open Folder" }).waitFor();
  await editor.page.keyboard.press("F1");
  await editor.page.locator(".quick-input-box input").fill(">Freshet:");
  await editor.choice("Freshet: Connect Assistants").waitFor();
  expect(await editor.choice("Freshet: New Memory").count()).toBe(0);
  await editor.page.keyboard.press("Escape");
});

test("the walkthrough connects my assistants, after showing what it will write", async () => {
  mkdirSync(path.join(scratch.home, ".cursor"));
  const settings = path.join(scratch.home, ".cursor", "mcp.json");
  // VS Code takes some seconds to learn of a walkthrough, and until then opens its own.
  await eventually(async () => {
    await editor.palette("Freshet: Get Started");
    await editor.page.getByText("Connect your assistants").first().click({ timeout: 3000 });
  });
  await editor.screenshot("walkthrough");
  await editor.page.locator(".getting-started-step.expanded").getByRole("button", { name: "Connect Assistants" }).click();
  await editor.choice(/Cursor.*mcp\.json/).waitFor();
  expect(existsSync(settings)).toBe(false);
  await editor.page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
  await editor.toast("Connected").waitFor();
  expect(JSON.parse(readFileSync(settings, "utf8")).mcpServers.freshet.args).toContain("mcp");
});

test("one command puts freshet on the PATH", async () => {
  await editor.palette("Freshet: Put freshet on the PATH");
  await editor.toast("freshet now works in this editor's new terminals").waitFor();
  expect(capture(path.join(scratch.home, ".local", "bin", "freshet"), ["--version"])).toMatch(/^freshet /);
});

test("in an untrusted window nothing runs, and the last window's backend goes even with no goodbye", async () => {
  scratch.freshet(shop, "add", "memory", "--title", "Till", "--content", "Of the shop.");
  const workspace = path.join(scratch.dir, "both.code-workspace");
  writeFileSync(workspace, JSON.stringify({ folders: [{ path: shop }, { path: blog }, { path: path.join(shop, "src") }] }));
  await eventually(() => expect(editor.server.backends()).toHaveLength(1));
  await editor.cutOff();
  // VS Code sometimes opens a workspace file for the first time without its folders.
  await eventually(async () => {
    await editor.open({ workspace });
    expect(await editor.driver("folders")).toEqual(["shop", "günlük blog", "src"]);
  });
  await editor.showSidebar();
  const manage = editor.view("Knowledge").getByRole("button", { name: "Manage Workspace Trust" });
  await manage.waitFor();
  await editor.screenshot("untrusted");
  await eventually(() => expect(editor.server.backends()).toEqual([]));

  await manage.click();
  await editor.page
    .getByRole("button", { name: /^Trust\b/ })
    .first()
    .click();
  await editor.row("Knowledge", "Till").waitFor();
  await editor.tidy();
});

test("each folder of a multi-root window has its own workspace and MCP server", async () => {
  const writers = await eventually(async () => {
    const tools = (await editor.driver("tools")).filter((name) => name.endsWith("write_memory"));
    expect(tools).toHaveLength(3);
    return tools.filter((name) => !name.includes("src"));
  });
  for (const tool of writers) await editor.invoke(tool, { node_path: "/", title: "Own", content: tool });
  expect([shop, blog].map((folder) => scratch.entry(folder, "Own").content).sort()).toEqual(writers.sort());

  await editor.palette("Freshet: New Memory");
  await editor.pick("günlük blog");
  await editor.answer("A short title", "Drafts");
  await editor.answer("Where it applies", "/");
  await editor.pick("Freshet's store");
  await editor.answer("What should an assistant know", "They are private.");
  await editor.row("Knowledge", "Drafts").waitFor();
  await editor.screenshot("multi-root");
  expect([shop, blog].map((folder) => scratch.entry(folder, "Drafts")?.content)).toEqual([undefined, "They are private."]);
  await editor.tidy();
});

test("two folders of one repository show its knowledge once, and pickers and the purge dialog name the folder", async () => {
  expect(await editor.row("Knowledge", "Till").count()).toBe(1);
  await editor.driver("open", path.join(shop, "src", "billing", "invoice.ts"));
  await editor.lens("2 memories").click();
  await editor.pick("Till");
  await editor.showsText("Of the shop.");
  await editor.row("Knowledge", "Till").click();
  await editor.row("History", /^v1 Created/).waitFor();
  expect(await editor.driver("tabs")).toEqual(["Till.md"]);

  for (const folder of [shop, blog]) scratch.freshet(folder, "delete", scratch.entry(folder, "Own").id);
  await editor.palette("Freshet: Purge Entry");
  await editor.choice(/Own.*shop/).waitFor();
  expect(await editor.page.locator(".quick-input-list .monaco-list-row").count()).toBe(2);
  await editor.page.keyboard.type("blog");
  await editor.choice(/Own.*shop/).waitFor({ state: "detached" });
  await editor.page.keyboard.press("Enter");
  await editor.page.locator(".monaco-dialog-box", { hasText: 'Purge "Own" in günlük blog?' }).waitFor();
  await editor.dialogButton("Cancel").click();
  await editor.tidy();
});

test("a command over two folders, one of whose servers is down, says what it did and did not do", async () => {
  const server = await new TeamServer(scratch).start();
  scratch.join(blog, server.url, server.createTeam("Blog"));
  const add = (folder, title) => scratch.freshet(folder, "add", "memory", "--title", title, "--content", "Text.").id;
  const isArchived = (id) => scratch.freshet(shop, "show", id).archived;
  const [here] = [add(shop, "Here"), add(blog, "There")];
  const [old] = [shop, blog].map(
    (folder) => scratch.freshet(folder, "delete", add(folder, `Old in ${path.basename(folder)}`)).entries[0].id,
  );
  scratch.freshet(blog, "list");
  for (const view of ["Needs Attention", "History"]) await editor.collapse(view);
  await editor.expand("Archive");
  await editor.row("Archive", "Old in günlük").waitFor();
  await server.stop();
  await editor.view("Archive").getByText("offline").waitFor();
  const choose = async (view, [first, second], command) => {
    await editor.tidy();
    await editor.row(view, first).click();
    await editor.row(view, second).click({ modifiers: ["ControlOrMeta"] });
    await editor.menu(editor.row(view, second), command);
  };

  await choose("Knowledge", [/^Here/, /^There/], "Delete Entry");
  await editor.toast('Deleted "Here". Not in günlük blog: ').waitFor();
  expect(isArchived(here)).toBe(true);
  await editor.row("Archive", /^Here/).waitFor();
  await editor.clickToast('Deleted "Here"', "Undo");
  await editor.row("Archive", /^Here/).waitFor({ state: "detached" });

  await choose("Archive", ["Old in shop", "Old in günlük"], "Restore Entry");
  await editor.row("Archive", "Old in shop").waitFor({ state: "detached" });
  await editor.clickToast('Restored "Old in shop". Not in günlük blog: ', "Undo");
  await editor.row("Archive", "Old in shop").waitFor();

  await choose("Archive", ["Old in shop", "Old in günlük"], "Purge Entry");
  await editor.dialogButton("Purge").click();
  await editor.toast("Purged for good: 1. Not in günlük blog: ").waitFor();
  expect(() => isArchived(old)).toThrow();
  await editor.tidy();
});

test("a missing or wrong program gives a message with an action, and mending the setting recovers", async () => {
  await editor.driver("setting", "freshet.path", path.join(scratch.dir, "nowhere"));
  await editor.toast("there is no such file").getByRole("button", { name: "Open Setting" }).waitFor();
  await editor.tidy();
  await editor.driver("setting", "freshet.path", process.execPath);
  await editor.clickToast("it is some other program", "Show Log");
  await editor.page.locator(".output-view .view-lines", { hasText: "Starting" }).waitFor();
  await editor.driver("setting", "freshet.path", null);
  await editor.row("Knowledge", "Till").waitFor();
});
