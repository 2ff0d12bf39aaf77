import { readdirSync, readFileSync } from "node:fs";
import * as path from "node:path";
import { expect, test } from "vitest";
import { root } from "../../lib/run";
import { eventually } from "../../lib/waiting";
import { type Tab, type Team, useConsole } from "../support/console";

const newTeam = useConsole();

/** A team with something for every form to act on. */
async function stockedTeam() {
  const team = await newTeam();
  const { id } = await team.add("Ports", "Port 3000.");
  await team.call("updateEntry", { id, content: "Port 4000." });
  const { refresh_id: task } = await team.call("requestRefresh", { subject_id: id, reason: "It moved" });
  const { id: host } = await team.add("Host", "One host.");
  const { refresh_id: rejected } = await team.call("dismissFindings", { subject_id: host, reason: "There are two" });
  const { id: deleted } = await team.add("Freeze", "No deploys.");
  await team.call("deleteEntries", { ids: [deleted] });
  const { id: spare } = await team.call("createToken", { name: "Spare" });
  return { team, ids: { id, task, rejected, deleted, spare } };
}

/** All that a form can change. The feed has a row for every change to an entry or a task. */
async function stateOf(team: Team) {
  const { cursor } = await team.call("listChanges", {});
  const { members } = await team.call("listMembers", {});
  const { tokens } = await team.call("listTokens", {});
  const sessions = tokens.filter(({ kind }) => kind === "session").length;
  const admins = members.filter(({ role }) => role === "admin").length;
  return { changes: cursor, members: members.length, admins, tokens: tokens.length - sessions, sessions };
}

interface Row {
  /** The form's template, and its action as written there. */
  form: string;
  /** The page, with $id and the like for the stocked team's ids. */
  at: string;
  /** What is typed, by label, and must come back. */
  typed?: Record<string, string>;
  /** What must be done right before the button is pressed. */
  prepare?: (tab: Tab, team: Team) => Promise<unknown>;
  button: string;
  says: string;
  /** What the form adds to each number of the state. */
  adds: Partial<Awaited<ReturnType<typeof stateOf>>>;
  worksSignedOut?: true;
}

const editor = "editor {{with .ID}}entries/{{.}}/edit{{else}}new{{end}}";

// biome-ignore format: a table
const rows: Row[] = [
  { form: editor, at: "/new", typed: { Title: "Hosts", Content: "\nOne.\n\nTwo & three." }, button: "Save",
    says: "Created.", adds: { changes: 1 } },
  { form: editor, at: "/entries/$id/edit", typed: { Title: "All ports", Content: "Port 5000." }, button: "Save",
    says: "Saved as a new version.", adds: { changes: 1 } },
  { form: "entry entries/{{.ID}}/flag", at: "/entries/$id", typed: { Reason: "It is 5000" }, button: "Flag",
    says: "Flagged, on the task", adds: { changes: 1 } },
  { form: "entry top entries/{{.ID}}/delete", at: "/entries/$id", button: "Delete",
    says: "Deleted by owner@example.com", adds: { changes: 2 } },
  { form: "entry entries/{{$last.EntryID}}/restore", at: "/entries/$deleted", button: "Undo",
    says: "Restored.", adds: { changes: 1 } },
  { form: "history entries/{{.Current.ID}}/revert", at: "/entries/$id/history?version=1", button: "Revert to this version",
    says: "Reverted", adds: { changes: 1 } },
  { form: "archive settings/archive/{{.EntryID}}", at: "/settings/archive", button: "Restore Freeze",
    says: "Restored.", adds: { changes: 1 } },
  { form: "purge entries/{{.Data.ID}}/purge", at: "/entries/$deleted/purge", button: "Purge for good",
    says: "Purged for good.", adds: { changes: 1 } },
  { form: "task tasks/{{.ID}}", at: "/tasks/$task", typed: { Note: "It did not move.\nI looked." }, button: "Reject",
    says: "Rejected.", adds: { changes: 1 } },
  { form: "task tasks/{{.ID}}", at: "/tasks/$task", typed: { Note: "It is 5000." }, button: "Agree",
    says: "You agreed.", adds: { changes: 1 } },
  { form: "task tasks/{{.ID}}/reopen", at: "/tasks/$rejected", button: "Reopen",
    says: "Reopened.", adds: { changes: 1 } },
  { form: "members settings/invite", at: "/settings", typed: { Email: "new@example.com" }, button: "Invite",
    says: "A token for new@example.com", adds: { members: 1, tokens: 1 } },
  { form: "reinvite settings/invite", at: "/settings", button: "Make a new token",
    prepare: (tab) => tab.field("Email").fill("member@example.com").then(() => tab.press("Invite")),
    says: "A token for member@example.com", adds: { tokens: 1 } },
  { form: "members settings/role", at: "/settings", button: "Change the role of member",
    prepare: (tab) => tab.field("Role of member").selectOption("admin"),
    says: "The role was changed.", adds: { admins: 1 } },
  { form: "remove settings/remove", at: "/settings/remove?email=member@example.com", button: "Remove",
    says: "The member was removed", adds: { members: -1, tokens: -1 } },
  { form: "tokens settings/tokens", at: "/settings/tokens", typed: { Name: "Laptop" }, button: "Make a token",
    says: "Your new token", adds: { tokens: 1 } },
  { form: "revoke settings/tokens/{{.ID}}", at: "/settings/tokens/$spare", button: "Revoke",
    says: "The token no longer works.", adds: { tokens: -1 } },
  { form: "signin {{.Data.Action}}", at: "/signin", button: "Sign in", worksSignedOut: true,
    prepare: (tab, team) => tab.field("Personal token").fill(team.owner),
    says: "Age of open tasks", adds: { sessions: 1 } },
  { form: "top signout", at: "/", button: "Sign out", worksSignedOut: true,
    says: "You are signed out.", adds: { sessions: -1 } },
];

test("every form that changes something has a row", () => {
  const folder = path.join(root, "server/internal/team/console/templates");
  const templates = readdirSync(folder).flatMap((file) => readFileSync(path.join(folder, file), "utf8").split('{{define "'));
  const forms = templates.flatMap((template) => {
    const name = template.split('"')[0];
    const tags = template.match(/<form [^>]*method="post"[^>]*>/g) ?? [];
    return tags.map((tag) => `${name} ${tag.match(/action="([^"]*)"/)?.[1]}`);
  });
  expect([...new Set(rows.map(({ form }) => form))].sort()).toEqual(forms.sort());
});

test.for(rows)("$button at $at survives Back, a reload, an ended sign-in and a double submit", async (row) => {
  const { team, ids } = await stockedTeam();
  const tab = await team.signIn(team.owner);
  const typed = Object.entries(row.typed ?? {});
  const keepsWhatWasTyped = async () => {
    for (const [label, text] of typed) {
      expect(await tab.field(label).inputValue()).toBe(text);
      expect(await tab.field(label).isVisible()).toBe(true);
    }
  };
  const address = row.at.replace(/\$(\w+)/, (_, name: keyof typeof ids) => ids[name]);
  await tab.open(address);
  if (row.typed?.Reason) await tab.page.getByText("Flag as stale").click();
  for (const [label, text] of typed) await tab.field(label).fill(text);
  const before = await stateOf(team);

  await tab.follow(row.at === "/signin" ? "Shop" : "Knowledge");
  await tab.back();
  await keepsWhatWasTyped();
  await tab.page.reload();
  await keepsWhatWasTyped();

  await row.prepare?.(tab, team);
  await team.endSessions();
  await tab.press(row.button);
  if (row.worksSignedOut) {
    await tab.shows(row.says);
    if (row.at !== "/signin") await tab.enterToken(team.owner);
    await tab.open(address);
  } else {
    await tab.shows("Your sign-in has ended");
    await tab.enterToken(team.owner);
    await tab.shows("The form has not been sent yet");
    await keepsWhatWasTyped();
  }
  expect(await stateOf(team)).toEqual(before);

  await row.prepare?.(tab, team);
  await tab.pressTwice(row.button);
  await tab.shows(row.says);
  expect(await tab.page.getByRole("alert").count()).toBe(0);
  const after = { ...before };
  for (const [name, added] of Object.entries(row.adds)) after[name as keyof typeof after] += added;
  expect(await stateOf(team)).toEqual(after);

  await tab.back();
  await eventually(async () => expect(await tab.page.title()).toContain("Freshet"));
  expect(await stateOf(team)).toEqual(after);
  expect(tab.complaints).toEqual([]);
});

test("Back and Forward after making a token show a page without it, and make no other", async () => {
  const team = await newTeam();
  const tab = await team.signIn(team.member);
  await tab.open("/settings/tokens");
  await tab.field("Name").fill("Laptop");
  await tab.press("Make a token");
  const secret = await tab.page.locator(".secret").textContent();
  const before = await stateOf(team);
  await tab.back();
  await tab.leaving(() => tab.page.goForward());
  await tab.shows("A token is shown only until you leave its page");
  expect(await tab.page.content()).not.toContain(secret);
  expect(JSON.stringify(await tab.page.context().cookies())).not.toContain(secret);
  expect(await stateOf(team)).toEqual(before);
});
