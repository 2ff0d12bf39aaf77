import { expect, test } from "vitest";
import { type Team, tabOf, useConsole } from "../support/console";

const newTeam = useConsole();

async function rolesIn(team: Team) {
  const { members } = await team.call("listMembers", {});
  return members.map(({ role }) => role);
}

test("two workspaces stay signed in, each in its tab, and a draft in one outlasts the other's sign-in and sign-out", async () => {
  const [shop, depot] = [await newTeam("Shop"), await newTeam("Depot")];
  const { id } = await shop.add("Ports", "Port 3000.");
  const first = await shop.signIn(shop.owner);
  await first.open(`/entries/${id}/edit`);
  await first.field("Content").fill("Port 4000.");

  const second = tabOf(await first.page.context().newPage(), depot.server);
  await second.open("/signin");
  await second.enterToken(depot.owner);
  await first.press("Save");
  expect(await shop.call("getEntry", { id })).toMatchObject({ content: "Port 4000." });
  await second.follow("Settings");
  expect(await second.page.locator(".brand").textContent()).toBe("Depot");

  // An address from before they named their workspace.
  await second.open(`/entries/${id}`);
  await second.shows("Port 4000.");
  await second.follow("Workspaces");
  await second.follow("Depot");
  await second.press("Sign out");
  await first.follow("Settings");
  expect(await first.page.locator(".brand").textContent()).toBe("Shop");
});

test("a sign-in returns to the page that was asked for, by token or by link, and a HEAD does not use the link up", async () => {
  const team = await newTeam();
  await team.add("Ports", "Port 3000.");
  const tab = await team.signIn(team.owner);
  await team.endSessions();
  await tab.page.getByRole("searchbox").fill("3000");
  await tab.leaving(() => tab.page.keyboard.press("Enter"));
  await tab.enterToken(team.owner);
  expect(await tab.page.getByRole("searchbox").inputValue()).toBe("3000");

  await tab.follow("Ports");
  await tab.follow("Edit");
  await tab.field("Content").fill("Port 4000.");
  await team.endSessions();
  await tab.page.reload();
  const link = `/signin/link?code=${(await team.call("createConsoleLink", {})).token}`;
  expect((await fetch(team.server.url + link, { method: "HEAD" })).status).toBe(200);
  await tab.open(link);
  expect(await tab.field("Content").inputValue()).toBe("Port 4000.");
});

test("after an invitation, Back shows each member's own role, and a stale menu changes nobody", async () => {
  const team = await newTeam();
  const tab = await team.signIn(team.owner);
  await tab.follow("Settings");
  await tab.field("Role of owner").selectOption("owner");
  await tab.field("Role of member").selectOption("admin");
  await tab.field("Email").fill("first@example.com");
  await tab.press("Invite");
  await tab.back();
  const menus = await tab.page.locator("li select").all();
  expect(await Promise.all(menus.map((menu) => menu.inputValue()))).toEqual(["member", "member", "owner"]);

  await team.call("setRole", { email: "member@example.com", role: "viewer" });
  await tab.press("Change the role of member");
  await tab.shows("member@example.com is no longer member");
  expect(await rolesIn(team)).toEqual(["member", "viewer", "owner"]);
});

test("inviting a member again says so, and keeps their role", async () => {
  const team = await newTeam();
  const tab = await team.signIn(team.owner);
  await tab.follow("Settings");
  await tab.field("Email").fill("Member@example.com");
  await tab.page.locator(".pair select").selectOption("viewer");
  await tab.press("Invite");
  await tab.shows("member@example.com is in the team already, as member");
  await tab.press("Make a new token");
  expect(await rolesIn(team)).toEqual(["member", "owner"]);
});

test("revoking asks first, warns of somebody's only token, and never locks the last owner out", async () => {
  const team = await newTeam();
  const owner = await team.signIn(team.owner);
  await owner.open("/settings/tokens");
  await owner.follow("Revoke Invitation of owner");
  await owner.shows("This is the last token that lets an owner in");
  expect(await owner.button("Revoke").count()).toBe(0);

  const { id } = await team.call("createToken", { name: "Spare" });
  await owner.page.reload();
  await team.call("revokeToken", { id });
  await owner.press("Revoke");
  await owner.shows("The token was not revoked");

  const member = await team.signIn(team.member, {});
  await member.open("/settings/tokens");
  await member.follow("Revoke Invitation of member");
  await member.shows("This is your only personal token");
  await member.press("Revoke");
  await member.shows("The token no longer works.");
});

test("a double click makes one token, Tab reaches its copy button, and it is shown until I leave", async () => {
  const team = await newTeam();
  const tab = await team.signIn(team.member, { permissions: ["clipboard-read", "clipboard-write"] });
  await tab.open("/settings/tokens");
  await tab.field("Name").fill("Laptop");
  await tab.leaving(() => tab.button("Make a token").dblclick());
  const secret = await tab.page.locator(".secret").textContent();
  await tab.page.reload();
  expect(await tab.page.locator(".secret").textContent()).toBe(secret);

  for (const key of ["Tab", "Enter", "Tab", "Enter"]) await tab.page.keyboard.press(key);
  await tab.shows("Copied.");
  expect(await tab.page.evaluate("navigator.clipboard.readText()")).toBe(secret);
  const { tokens } = await team.server.call(secret ?? "", "listTokens", {});
  expect(tokens.filter(({ name }) => name === "Laptop")).toHaveLength(1);

  await tab.follow("Done");
  expect(await tab.field("Name").inputValue()).toBe("");
  await tab.back();
  expect(await tab.page.content()).not.toContain(secret);
});

test("two invitations of one member can be told apart, in the list and when revoking", async () => {
  const team = await newTeam();
  const newer = await team.server.invite(team.owner, "member", "member");
  const tab = await team.signIn(team.owner);
  await tab.open("/settings/tokens");
  await tab.shows("newest of 2");
  await tab.follow("Revoke Invitation of member@example.com, oldest of 2");
  await tab.shows("Invitation (oldest of 2) of member@example.com");
  await tab.press("Revoke");
  await expect(team.server.call(team.member, "describeTeam", {})).rejects.toThrow("does not know this token");
  expect(await team.server.call(newer, "describeTeam", {})).toMatchObject({ email: "member@example.com" });
});

test("an assistant's token is refused as that, and not as mistyped", async () => {
  const team = await newTeam();
  const { token } = await team.call("createToken", { name: "Cloud agent", assistant: true });
  const tab = await team.signIn(team.owner);
  await tab.press("Sign out");
  await tab.enterToken(token);
  expect(await tab.page.getByRole("alert").textContent()).toMatch(/^That token is an assistant's, and only a person can sign in/);
});
