import { readFileSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { expect, test } from "vitest";
import { type Tab, useConsole } from "../support/console";
import { person } from "../support/teams";

const newTeam = useConsole();

const instructions = "# Shop\n\n## Notes\n\nBe brief with zebras.\n\n## Notes\n\nBe kind to zebras.\n\nStart at `src/gone.ts`.\n";

/** A team with no entries, and a member's clone in which line 11 of CLAUDE.md is stale. Its remote is never contacted. */
async function teamInFiles() {
  const team = await newTeam();
  const { scratch, folder, freshet, join } = person();
  const git = (...args: string[]) => scratch.git(folder, ...args).trim();
  const write = (file: string, text: string) => writeFileSync(path.join(folder, file), text);
  write("CLAUDE.md", instructions);
  write("src/gone.ts", "export const gone = 1;\n");
  git("add", ".");
  git("commit", "-m", "Add notes");
  git("rm", "src/gone.ts");
  git("commit", "-m", "Remove a file");
  git("remote", "add", "origin", "https://ann:hunter2@github.com/acme/shop.git");
  join(team.server.url, team.member);
  const flag = (place: string, reason: string) => freshet("refresh", "request", place, "--reason", reason).refresh_id;
  return { team, freshet, git, write, flag, tab: await team.signIn(team.owner) };
}

const linksIn = async (tab: Tab) =>
  Promise.all((await tab.page.locator(".location a").all()).map((link) => link.getAttribute("href")));

test("a section's task has its file, line, commit and link, and the server has neither its text nor a password", async () => {
  const { team, tab, git, write, flag, freshet } = await teamInFiles();
  const commit = git("rev-parse", "HEAD");
  freshet("check", "CLAUDE.md", "--flag");
  const first = flag("CLAUDE.md:5", "We like long answers");
  await tab.open("/");
  expect(await tab.page.locator(".rows .line code").allTextContents()).toEqual(["CLAUDE.md:11", "CLAUDE.md:5"]);
  await tab.follow("Notes");
  await tab.shows("number 2 with this heading");
  await tab.shows(commit.slice(0, 8));
  expect(await linksIn(tab)).toEqual([`https://github.com/acme/shop/blob/${commit}/CLAUDE.md?plain=1#L11`]);

  // A link is to the line as the commit has it, and a line that is in no commit has none.
  write("CLAUDE.md", instructions.replace("Be brief", "Not committed.\n\nBe brief"));
  git("remote", "set-url", "origin", "git@gitlab.com:acme/web/shop.git");
  flag("CLAUDE.md:7", "As I said");
  git("remote", "set-url", "origin", "https://x-token-auth:hunter2@bitbucket.org/acme/shop.git");
  flag("CLAUDE.md:7", "And again");
  flag("CLAUDE.md:5", "So is the new line");
  await tab.open(`/tasks/${first}`);
  await tab.shows("That commit does not have this line.");
  expect(await linksIn(tab)).toEqual([
    `https://github.com/acme/shop/blob/${commit}/CLAUDE.md?plain=1#L5`,
    `https://gitlab.com/acme/web/shop/-/blob/${commit}/CLAUDE.md?plain=1#L5`,
    `https://bitbucket.org/acme/shop/src/${commit}/CLAUDE.md#lines-5`,
  ]);

  const stored = ["", "-wal"].map((suffix) => readFileSync(team.server.database + suffix, "latin1")).join("");
  expect(stored).toContain("bitbucket.org/acme/shop");
  expect(stored.match(/hunter2|zebras|Start at/)).toBeNull();
  expect(tab.complaints).toEqual([]);
});

test("a lead agrees with a note, rejects knowing what that silences, and reopens", async () => {
  const { tab, freshet } = await teamInFiles();
  const findings = () => freshet("check", "CLAUDE.md").findings.length;
  freshet("check", "CLAUDE.md", "--flag");
  await tab.open("/");
  await tab.follow("Notes");
  await tab.field("Note").fill("Point at src/index.ts");
  await tab.press("Agree");
  await tab.follow("Refresh tasks");
  await tab.shows("agreed by owner@example.com");

  await tab.follow("Notes");
  await tab.shows("It also silences 1 finding for everybody");
  await tab.field("Note").fill("It comes back soon");
  await tab.press("Reject");
  expect(findings()).toBe(0);
  await tab.press("Reopen");
  expect(findings()).toBe(1);

  const brief = freshet("refresh", "claim", freshet("refresh", "list").refreshes[0].refresh_id);
  expect(brief.notes).toMatchObject([
    { action: "agreed", by: "owner@example.com", text: "Point at src/index.ts" },
    { action: "rejected", text: "It comes back soon" },
  ]);
});

test("the console of a team in files opens on its tasks, says where the knowledge is, and follows a renamed heading", async () => {
  const { tab, write, flag } = await teamInFiles();
  flag("CLAUDE.md:5", "We like long answers");
  write("CLAUDE.md", instructions.replace("## Notes", "## Tone"));
  flag("CLAUDE.md:5", "We like long answers");
  await tab.open("/");
  await tab.shows("instruction files stays in the repository");
  await tab.follow("Tone");
  await tab.shows("It was flagged as CLAUDE.md > Shop > Notes.");
  await tab.follow("Knowledge");
  await tab.shows("instruction files stays in the repository");
  expect(await tab.page.locator("main").textContent()).not.toContain("team join");
});

test("Release keeps my note, and the first reason outlasts ten more", async () => {
  const team = await newTeam();
  const { id } = await team.add("Ports", "Port 3000.");
  const { refresh_id } = await team.call("requestRefresh", { subject_id: id, reason: "The first reason" });
  for (let i = 2; i <= 12; i++) await team.call("requestRefresh", { subject_id: id, reason: `Reason ${i}` });
  await team.call("claimRefresh", { refresh_id });
  const tab = await team.signIn(team.owner);
  await tab.follow("Ports");
  expect(await tab.page.locator(".reason").first().textContent()).toBe("The first reason");
  await tab.shows("the first and the newest of 12 reports");
  await tab.field("Note").fill("Ask ops which port");
  await tab.press("Release");
  await tab.shows("Released to the queue.");
  expect(await tab.page.locator(".notes .reason").allTextContents()).toEqual(["Ask ops which port"]);
});
