import { mkdirSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { signIn } from "../../../scripts/e2e/support/console";
import { TeamServer } from "../../../scripts/lib/server";
import { eventually } from "../../../scripts/lib/waiting";
import { lateAnswers } from "../support/lateAnswers";
import { scratch, sharedEditor } from "../support/suite";

const { program, hold } = lateAnswers(scratch);
const editor = sharedEditor({ "freshet.path": program });
const folder = scratch.demo("team");
const server = new TeamServer(scratch);
const tokens = {};
const status = (text) => editor.page.getByRole("button", { name: `Freshet team, ${text}`, exact: true });
const add = (title, content = "Text") => server.call(tokens.member, "createEntry", { kind: "memory", title, content });

beforeAll(async () => {
  await server.start();
  tokens.owner = server.createTeam("Shop");
  for (const role of ["member", "admin"]) tokens[role] = await server.invite(tokens.owner, role, role);
  scratch.storeSections(folder);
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
  await member.follow("Knowledge");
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

test("with the server killed the sidebar still has the team's rules, and a flag raised then arrives once", async () => {
  await editor.tidy();
  const rule = await server.call(tokens.member, "createEntry", { kind: "rule", title: "Retries", content: "Three times." });
  await editor.row("Knowledge", "Retries").waitFor();
  // A view may get a row a moment before the copy does. A command ends only once the copy has it.
  scratch.freshet(folder, "show", rule.id);
  await server.stop();
  await status("Shop: offline").waitFor();
  const noteOf = (view) => editor.view(view).locator(".pane-header").getByText("offline");
  const note = noteOf("Knowledge");
  await editor.expand("Archive");
  for (const view of ["Knowledge", "History", "Archive"]) await noteOf(view).waitFor();
  // VS Code draws only the rows that fit, and the other views have taken the room of Knowledge's last.
  for (const view of ["Archive", "History"]) await editor.collapse(view);

  await editor.menu(editor.row("Knowledge", "Retries"), "Flag Entry as Stale");
  await editor.pick("Unclear");
  await editor.answer("Say what looks wrong", "Three of what");
  await editor.row("Needs Attention", "Retries, Three of what").waitFor();
  await editor.row("Knowledge", /^Retries.*refresh task/).waitFor();
  await status("Shop: offline, 1 queued").waitFor();
  await editor.screenshot("team-queued");

  await server.start();
  await status("Shop").waitFor();
  await note.waitFor({ state: "hidden" });
  const { changes } = await server.call(tokens.owner, "listChanges", { after: 0 });
  expect(changes.filter(({ id }) => id === rule.id).map(({ action }) => action)).toEqual(["create", "task"]);
  await editor.row("Needs Attention", "Retries, Three of what").waitFor();
});

test("leaving returns to the local workspace, and a late answer about the team does not bring its status back", async () => {
  await editor.tidy();
  const release = await hold(/teamStatus/, () => editor.driver("command", "freshet.reload"));
  await editor.palette("Freshet: Leave the Team");
  await editor.dialogButton("Leave").click();
  await status("Shop").waitFor({ state: "detached" });
  await editor.row("Knowledge", "Meanwhile").waitFor({ state: "detached" });
  scratch.freshet(folder, "add", "memory", "--title", "Local again", "--content", "Text");
  await editor.row("Knowledge", "Local again").waitFor();
  await release();
  await editor.row("Knowledge", "Local again").click();
  await editor.showsText("Local again");
  expect(await status("Shop").count()).toBe(0);
});
