import { mkdirSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { TeamServer } from "../../../scripts/lib/server";
import { eventually } from "../../../scripts/lib/waiting";
import { signIn } from "../support/console";
import { sharedEditor } from "../support/suite";

const { scratch, editor } = sharedEditor();
const folder = scratch.demo();
const server = new TeamServer(scratch);
const tokens = {};
const status = (text) => editor.page.getByRole("button", { name: `Freshet team, ${text}`, exact: true });
const add = (title, content = "Text") => server.call(tokens.member, "createEntry", { kind: "memory", title, content });

beforeAll(async () => {
  await server.start();
  tokens.owner = server.createTeam("Shop");
  for (const role of ["member", "admin"]) tokens[role] = await server.invite(tokens.owner, role, role);
  scratch.freshet(folder, "import");
  mkdirSync(path.join(folder, ".freshet"));
  writeFileSync(path.join(folder, ".freshet", "config.json"), JSON.stringify({ team: server.url }));
  await editor.open({ folder });
  return () => server.stop();
});

test("a clone offers to join, previews the upload, and shows which workspace it is on", async () => {
  await editor.clickToast(`keeps its knowledge at ${server.url}`, "Join");
  await editor.answer("The address", server.url);
  await editor.answer("Your token", tokens.owner);
  await editor.pick("6 new, 0 there already");
  await status("Shop").waitFor();
  await editor.showSidebar();
  await add("From a teammate");
  await editor.row("Knowledge", "From a teammate").waitFor();
  await editor.row("Knowledge", "Prices").waitFor();
  await editor.screenshot("team-joined");
});

test("a member deletes an entry in the console, an admin restores it from Settings, and it is back in VS Code", async () => {
  const member = await signIn(editor.browser, server, tokens.member);
  await member.follow("Prices");
  await member.press("Delete");
  await member.page.getByRole("button", { name: "Undo" }).waitFor();
  await editor.row("Knowledge", "Prices").waitFor({ state: "detached" });

  const admin = await signIn(editor.browser, server, tokens.admin);
  await admin.follow("Settings");
  await admin.follow("Archive");
  await admin.shows("Deleted by member@example.com");
  await admin.press("Restore Prices");
  await editor.row("Knowledge", "Prices").waitFor();
});

test("script tags in titles, bodies and reasons stay text on every page of the console", async () => {
  const bait = (where) => `</title></textarea>"><script>alert("${where}")</script><img src=x onerror=alert(1)>`;
  const { id } = await add(bait("title"), bait("body"));
  const { refresh_id } = await server.call(tokens.member, "requestRefresh", { subject_id: id, reason: bait("reason") });
  const { page, complaints, screenshot } = await signIn(editor.browser, server, tokens.admin);
  const staysText = async (address, ...places) => {
    await page.goto(server.url + address);
    for (const where of places) expect(await page.locator("main").textContent(), address).toContain(bait(where));
    expect(await page.locator("script, main img").count(), address).toBe(0);
  };
  await staysText("/", "title", "body");
  await staysText(`/search?q=${encodeURIComponent(bait("title"))}`, "title");
  await staysText(`/entries/${id}`, "title", "body", "reason");
  await screenshot("console-script-tags");
  await staysText(`/entries/${id}/history`, "title", "body");
  await staysText(`/entries/${id}/edit`, "body", "reason");
  await staysText("/tasks", "title", "reason");
  await staysText(`/tasks/${refresh_id}`, "title", "body", "reason");
  await server.call(tokens.member, "deleteEntries", { ids: [id] });
  await staysText("/settings/archive", "title");
  await staysText(`/entries/${id}/purge`, "title");
  expect(complaints).toEqual([]);
});

test("in the console I flag, repair, revert and reject, and a phone needs no sideways scrolling", async () => {
  const { id } = await add("Ports", "Port 3000.");
  const { page, follow, press, shows } = await signIn(editor.browser, server, tokens.member, {
    viewport: { width: 360, height: 700 },
  });
  const fits = async () => expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(360);
  await page.getByRole("searchbox").fill("3000");
  await page.keyboard.press("Enter");
  await follow("Ports");
  await page.getByText("Flag as stale").click();
  await page.getByLabel("Reason").fill("It is 4000");
  await press("Flag");
  await follow("Open the task");
  await follow("Repair");
  await page.getByLabel("Content").fill("Port 4000.\nReally.");
  await page.getByLabel("This repairs its task").check();
  await fits();
  await press("Save");
  await follow("History");
  expect(await page.locator(".diff ins").allTextContents()).toEqual(["Port 4000.", "Really."]);
  await follow("Version 1");
  await press("Revert to this version");
  await fits();
  await follow("Refresh tasks");
  await shows("Age of open tasks");
  await fits();
  await follow("Ports");
  await press("Reject");
  await shows("Rejected.");
  expect(await server.call(tokens.member, "getEntry", { id })).toMatchObject({ content: "Port 3000.", version: 3 });
});

test("with the server down my text stays in its tab, and the sidebar catches up after a reconnect", async () => {
  await editor.tidy();
  await editor.row("Knowledge", "From a teammate").click();
  await editor.showsText("Text");
  await editor.typeAtEnd(" Unsaved.");
  await server.stop();
  await status("Shop: offline").waitFor();
  await editor.save();
  await editor.toast("is not answering").waitFor();
  await editor.screenshot("team-offline");

  const other = await new TeamServer(scratch, server.database).start();
  await other.call(tokens.member, "createEntry", { kind: "memory", title: "Meanwhile", content: "Text" });
  await other.stop();
  await server.start();
  await status("Shop").waitFor();
  await editor.row("Knowledge", "Meanwhile").waitFor();
  await editor.clickToast("is not answering", "Retry");
  await eventually(() => expect(scratch.entry(folder, "From a teammate").content).toBe("Text Unsaved."));
});

test("leaving returns to the local workspace", async () => {
  await editor.tidy();
  await editor.palette("Freshet: Leave the Team");
  await editor.dialogButton("Leave").click();
  await status("Shop").waitFor({ state: "detached" });
  await editor.row("Knowledge", "Meanwhile").waitFor({ state: "detached" });
  scratch.freshet(folder, "add", "memory", "--title", "Local again", "--content", "Text");
  await editor.row("Knowledge", "Local again").waitFor();
});
