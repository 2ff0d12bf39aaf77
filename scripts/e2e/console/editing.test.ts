import { expect, test } from "vitest";
import { isFirefox, type Tab, useConsole } from "../support/console";

const newTeam = useConsole();

/** A member in the editor of an entry, which the owner can change meanwhile. */
async function editing(content: string, options = {}) {
  const team = await newTeam();
  const { id } = await team.add("Ports", content);
  const tab = await team.signIn(team.member, options);
  await tab.open(`/entries/${id}`);
  await tab.follow("Edit");
  return { team, tab, id, stored: () => team.call("getEntry", { id }) };
}

const sidesIn = (tab: Tab) => tab.page.locator(".clash pre").allTextContents();

// Firefox refills no page that it was told not to store, so there only the script brings a draft back.
const withNoScript = test.skipIf(isFirefox);

test.for(isFirefox ? [true] : [true, false])(
  "after Back my draft keeps its base, and overwrites no teammate (script: %s)",
  async (javaScriptEnabled) => {
    const { team, tab, id, stored } = await editing("Port 3000.", { javaScriptEnabled });
    await tab.field("Content").press("End");
    await tab.page.keyboard.type(" Mine.");
    await tab.follow("Refresh tasks");
    await team.call("updateEntry", { id, content: "Port 4000.", title: "All ports" });
    await tab.back();
    await expect.poll(() => tab.field("Content").inputValue(), { timeout: 30_000 }).toBe("Port 3000. Mine.");
    await tab.press("Save");
    await tab.shows("owner@example.com has changed the same part");
    expect(await sidesIn(tab)).toEqual(["Port 4000.", "Port 3000. Mine."]);
    expect(await stored()).toMatchObject({ content: "Port 4000." });
    await tab.press("Save");
    expect(await stored()).toMatchObject({ content: "Port 3000. Mine.", title: "All ports" });
  },
);

const theirs = "Port 4000.\n\nAsk ops first.";

/** The owner has changed line 1 and added a paragraph, and my change of line 1 has just been refused. */
async function inConflict(options = {}) {
  const edit = await editing("Port 3000.", options);
  await edit.tab.field("Content").fill("Port 5000.");
  await edit.team.call("updateEntry", { id: edit.id, content: theirs });
  await edit.tab.press("Save");
  return edit;
}

test("a conflict keeps a teammate's paragraph, and shows only the line that clashes, side by side", async () => {
  const { tab, stored } = await inConflict();
  expect(await tab.field("Content").inputValue()).toBe("Port 5000.\n\nAsk ops first.");
  expect(await sidesIn(tab)).toEqual(["Port 4000.", "Port 5000."]);
  const [left, right] = await Promise.all([".theirs", ".mine"].map((side) => tab.page.locator(side).boundingBox()));
  expect(right?.y).toBe(left?.y);
  await tab.press("Save");
  expect(await stored()).toMatchObject({ content: "Port 5000.\n\nAsk ops first." });
});

const waysOffAConflict: Record<string, (tab: Tab) => Promise<unknown>> = {
  Back: (tab) => tab.back(),
  "a reload": (tab) => tab.page.reload(),
  "Back and Forward": (tab) => tab.back().then(() => tab.leaving(() => tab.page.goForward())),
  "Cancel and Back": (tab) => tab.follow("Cancel").then(tab.back),
  "another page and Back": (tab) => tab.follow("Settings").then(tab.back),
};

test.for(Object.keys(waysOffAConflict))(
  "after a conflict and %s, my text is there and Save meets the conflict again",
  async (way) => {
    const { tab, stored } = await inConflict();
    const typed = "Ports 4000 and 5000.\n\nAsk ops first.";
    await tab.field("Content").fill(typed);
    await waysOffAConflict[way]?.(tab);
    expect(await tab.field("Content").inputValue()).toBe(typed);
    await tab.press("Save");
    expect(await sidesIn(tab)).toEqual(["Port 4000.", "Ports 4000 and 5000."]);
    expect(await stored()).toMatchObject({ content: theirs });
    await tab.press("Save");
    expect(await stored()).toMatchObject({ content: typed });
  },
);

withNoScript("with no script, Back from a conflict and Save meets it again", async () => {
  const { tab, stored } = await inConflict({ javaScriptEnabled: false });
  await tab.back();
  await expect.poll(() => tab.field("Content").inputValue(), { timeout: 30_000 }).toBe("Port 5000.");
  await tab.press("Save");
  expect(await sidesIn(tab)).toEqual(["Port 4000.", "Port 5000."]);
  expect(await stored()).toMatchObject({ content: theirs });
});

withNoScript("with no script, reloading a conflict puts no older text over the newest changes", async () => {
  const { team, tab, id } = await inConflict({ javaScriptEnabled: false });
  await tab.field("Content").press("End");
  await tab.page.keyboard.type(" Mine.");
  await team.call("updateEntry", { id, content: `${theirs}\n\nAnd tell the team.` });
  await tab.page.reload();
  await tab.press("Save");
  expect((await team.call("getEntry", { id })).content).toContain("And tell the team.");
});

test("after Cancel, Edit starts from what is saved", async () => {
  const { tab } = await inConflict();
  await tab.follow("Cancel");
  await tab.follow("Edit");
  expect(await tab.field("Content").inputValue()).toBe(theirs);
});

test("a conflict names who changed my line, and not who changed the title after", async () => {
  const { team, tab, id } = await editing("Port 3000.");
  await tab.field("Content").fill("Port 5000.");
  await team.server.call(await team.server.invite(team.owner, "ann", "member"), "updateEntry", { id, content: "Port 4000." });
  await team.call("updateEntry", { id, title: "All ports" });
  await tab.press("Save");
  expect(await tab.page.getByRole("alert").textContent()).toMatch(/^ann@example.com has changed the same part/);
  expect(await tab.page.locator("figcaption").allTextContents()).toEqual(["Saved by ann@example.com", "Yours"]);
  expect(await tab.field("Title").inputValue()).toBe("All ports");
});

test("the editor of an archived entry says so before I type", async () => {
  const { team, tab, id } = await editing("Port 3000.");
  await team.call("deleteEntries", { ids: [id] });
  await tab.open(`/entries/${id}/edit`);
  await tab.shows("It is in the archive, and must be restored");
});

test("Repair opens with its box ticked, even over a draft that had it unticked", async () => {
  const { team, tab, id } = await editing("Port 3000.");
  const { refresh_id } = await team.call("requestRefresh", { subject_id: id, reason: "It moved" });
  await tab.page.reload();
  expect(await tab.field("This repairs its task").isChecked()).toBe(false);
  await tab.field("Content").fill("Port 4000.");
  await tab.open(`/tasks/${refresh_id}`);
  await tab.follow("Repair");
  await tab.press("Save");
  await tab.shows("Saved as a new version, and the task was closed.");
});

test("Back after a save edits what was saved, so that I can correct it", async () => {
  const { tab, stored } = await editing("Port 3000.");
  await tab.field("Content").fill("Port 4000.");
  await tab.press("Save");
  await tab.back();
  await tab.page.waitForURL(/version=2/);
  await tab.field("Content").fill("Port 3000.");
  await tab.press("Save");
  expect(await stored()).toMatchObject({ content: "Port 3000.", version: 3 });
});

test("Edit brings back my draft, though the entry has a newer version", async () => {
  const { team, tab, id, stored } = await editing("Port 3000.");
  await tab.field("Content").fill("Port 5000.");
  await tab.follow("Knowledge");
  await team.call("updateEntry", { id, title: "Ports in use" });
  await tab.follow("Ports");
  await tab.follow("Edit");
  await tab.page.waitForURL(/version=1/);
  await tab.press("Save");
  expect(await stored()).toMatchObject({ title: "Ports in use", content: "Port 5000." });
});

test("edits of different lines merge, and a double click on Save says that it saved", async () => {
  const { team, tab, id, stored } = await editing("Web: 3000\nAPI: 3001\nDocs: 3002");
  await tab.field("Content").fill("Web: 8080\nAPI: 3001\nDocs: 3002");
  await team.call("updateEntry", { id, content: "Web: 3000\nAPI: 3001\nDocs: 9000", globs: ["src/**"] });
  await tab.button("Save").dblclick();
  await tab.shows("together with the changes that were made while you were editing");
  expect(await stored()).toMatchObject({ content: "Web: 8080\nAPI: 3001\nDocs: 9000", globs: ["src/**"], version: 3 });
  await tab.page.reload();
  expect(await tab.page.getByRole("status").count()).toBe(0);
});

test("an entry keeps its CRLF line ends, saved unchanged or edited", async () => {
  const { tab, stored } = await editing("One\r\nTwo\r\n");
  await tab.press("Save");
  await tab.shows("Nothing had changed.");
  await tab.follow("Edit");
  await tab.field("Content").fill("One\nThree\n");
  await tab.press("Save");
  expect(await stored()).toMatchObject({ content: "One\r\nThree\r\n", version: 2 });
});

test("my draft outlasts a change of my role, and the entry's deletion and purge", async () => {
  const { team, tab, id, stored } = await editing("Port 3000.");
  await tab.field("Content").fill("Port 5000.");
  await team.call("setRole", { email: "member@example.com", role: "viewer" });
  await tab.press("Save");
  await tab.shows("Your role in this team is viewer");
  await tab.page.reload();
  await team.call("setRole", { email: "member@example.com", role: "member" });
  await tab.press("Save");
  expect(await stored()).toMatchObject({ content: "Port 5000." });

  await tab.follow("Edit");
  await tab.field("Content").fill("Port 6000.");
  await team.call("deleteEntries", { ids: [id] });
  await tab.press("Save");
  await tab.shows("owner@example.com deleted this entry");
  await team.call("purgeEntries", { ids: [id], confirmed: true });
  await tab.press("Save");
  expect(await tab.field("Content").inputValue()).toBe("Port 6000.");
});

test("a save that only closes the task says so, and a report that came meanwhile stays open", async () => {
  const { team, tab, id } = await editing("Port 3000.");
  const flag = (reason: string) => team.call("requestRefresh", { subject_id: id, reason });
  await flag("It moved");
  await tab.page.reload();
  await tab.field("This repairs its task").check();
  await flag("The host is wrong too");
  await tab.press("Save");
  await tab.shows("a report arrived after you opened the page");
  expect(await tab.page.locator(".reason").allTextContents()).toEqual(["The host is wrong too"]);

  await flag("So is the path");
  await tab.press("Reject");
  expect(await tab.page.locator(".reason").allTextContents()).toEqual(["So is the path"]);

  await tab.follow("Repair");
  await tab.press("Save");
  await tab.shows("The task was closed. The entry is as it was.");
  expect(await team.call("listRefreshes", {})).toMatchObject({ total: 0 });
});

test("refusals speak of what is on the page, and keep my words", async () => {
  const { team, tab, id } = await editing("Port 3000.");
  const refuses = async (button: string, words: string) => {
    await tab.press(button);
    const said = await tab.page.getByRole("alert").textContent();
    expect(said).toContain(words);
    expect(said).not.toMatch(/--|_|allow the duplicate/);
  };
  await team.add("Hosts", "One host.");
  const { refresh_id } = await team.call("requestRefresh", { subject_id: id, reason: "It moved" });
  await tab.field("Title").fill("Hosts");
  await refuses("Save", "There is a memory titled");
  await tab.field("Title").fill("Ports");
  await tab.field("This repairs its task").check();
  await team.call("claimRefresh", { refresh_id });
  await refuses("Save", "Somebody else has claimed");

  await tab.open(`/tasks/${refresh_id}`);
  await tab.field("Note").fill("I looked");
  await refuses("Reject", "Somebody else has claimed");
  await team.call("resolveRefresh", { refresh_id, status: "rejected" });
  await refuses("Reject", "had been closed already");
  expect(await tab.field("Note").inputValue()).toBe("I looked");

  await team.call("updateEntry", { id, content: "Port 4000." });
  await tab.open(`/entries/${id}/history?version=1`);
  await team.call("updateEntry", { id, content: "Port 5000." });
  await refuses("Revert to this version", "has changed since that page was loaded");
});

test("a scope that would match nothing is refused, with what to write", async () => {
  const team = await newTeam();
  const tab = await team.signIn(team.member);
  await tab.open("/new?kind=rule&title=Money&content=Cents.");
  for (const [place, globs, says] of [
    ["/a, /b", "", "is one place"],
    ["/src/billing", "*.ts, *.tsx", "Put each on a line of its own"],
    ["/src/billing", "*.ts", "Write it as **/*.ts."],
    ["/src/billing", "**/*.ts", "Created."],
  ]) {
    await tab.field("Applies at").fill(place);
    await tab.field("Only files that match").fill(globs);
    await tab.press("Save");
    await tab.shows(says);
  }
});
