import { existsSync, readFileSync, renameSync } from "node:fs";
import * as path from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { eventually } from "../../../scripts/lib/waiting";
import { scratch, sharedEditor } from "../support/suite";

// Following the active file could bring Freshet's sidebar back over the Explorer.
const editor = sharedEditor({ "freshet.followActiveFile": false, "files.autoSaveDelay": 100 });
const folder = scratch.demo("renames", {
  "AGENTS.md": "## lib/off.txt\n\nSee [lib/off.txt](lib/off.txt).\n\n## lib/afterDelay.txt\n\nSee [it](lib/afterDelay.txt).\n",
  "lib/CLAUDE.md": "## Here\n\nThe configuration is in `off.txt` and `afterDelay.txt`.\n",
  "web/AGENTS.md": "## Web\n\nSee `lib/closed.txt`, and read [the guide](guide.md).\n",
  "web/guide.md": "It is in `lib/linked.txt`.\n",
  ".claude/skills/link/SKILL.md": "---\nname: link\ndescription: Use it when lib/linked.txt changes.\n---\n\nLink it.\n",
  "docs/AGENTS.md": "## Links\n\n🌊🌊🌊🌊🌊🌊 `src/auth.ts` [src/auth.ts](../src/auth.ts)\n",
  ...Object.fromEntries(
    ["off", "afterDelay", "merged", "back", "closed", "linked"].map((name) => [`lib/${name}.txt`, `This is ${name}.\n`]),
  ),
});
const freshet = (...args) => scratch.freshet(folder, ...args);
const onDisk = (file: string) => readFileSync(path.join(folder, file), "utf8");
const explorerRow = (name: string) => editor.page.locator(".explorer-folders-view").getByRole("treeitem", { name, exact: true });
const addEntry = (title: string, content: string): string => freshet("add", "memory", "--title", title, "--content", content).id;

beforeAll(async () => {
  await editor.open({ folder });
  await editor.showSidebar();
  // A row that is out of sight is not in the page.
  for (const view of ["Needs Attention", "History"]) await editor.collapse(view);
  await editor.row("Knowledge", "Links").waitFor();
});

/** A click on the sidebar's icon would leave its tooltip over the rows. */
async function openEntry(title: string): Promise<void> {
  await editor.page.mouse.move(0, 0);
  await editor.driver("command", "freshet.knowledge.focus");
  await editor.row("Knowledge", title).click();
}

async function selectInExplorer(file: string): Promise<void> {
  await editor.driver("command", "workbench.files.action.focusFilesExplorer");
  await eventually(async () => {
    if ((await explorerRow("lib").getAttribute("aria-expanded")) === "false") await explorerRow("lib").click();
    expect(await explorerRow(file).isVisible()).toBe(true);
  });
  // The tooltip of a row under a resting pointer would cover the next.
  await editor.page.mouse.move(0, 0);
  await explorerRow(file).click();
  await eventually(async () => expect(await editor.driver("activeTab")).toBe(file));
}

async function rename(from: string, to: string): Promise<void> {
  // The Explorer drops its box when it redraws for a change on disk.
  await eventually(async () => {
    await selectInExplorer(from);
    await editor.page.keyboard.press("F2");
    await editor.page.locator(".explorer-folders-view input").fill(to, { timeout: 5000 });
  });
  await editor.page.keyboard.press("Enter");
}

async function undoInExplorer(file: string): Promise<void> {
  await selectInExplorer(file);
  await editor.page.keyboard.press("ControlOrMeta+z");
}

/** What the person would see in a file, whether or not that is saved. */
async function expectShown(file: string, text: string): Promise<void> {
  await editor.driver("open", path.join(folder, file));
  await editor.showsText(text);
}

describe.each(["off", "afterDelay"])("with Auto Save %s", (autoSave) => {
  const [first, second, third] = ["", "-2", "-3"].map((ending) => `${autoSave}${ending}.txt`);
  let id = "";

  beforeAll(async () => {
    await editor.driver("setting", "files.autoSave", autoSave);
    id = addEntry(`About lib/${first}`, `It is \`lib/${first}\`.`);
  });

  test("a rename asks, and then reaches headings, links, unsaved text, closed files and entries", async () => {
    await editor.driver("open", path.join(folder, "AGENTS.md"));
    await editor.typeAtEnd(`Typed: lib/${first} .`);
    await rename(first, second);
    const toast = editor.toast(`1 entry names the old path of ${first}`);
    await toast.waitFor();
    await editor.screenshot("rename-question");
    expect(onDisk("lib/CLAUDE.md")).not.toContain(second);
    expect(freshet("show", id).version).toBe(1);
    await toast.getByRole("button", { name: "Update Now" }).click();
    await eventually(() =>
      expect(freshet("show", id)).toMatchObject({ title: `About lib/${second}`, content: `It is \`lib/${second}\`.` }),
    );
    for (const text of [`## lib/${second}\n`, `](lib/${second})`, `Typed: lib/${second} .`]) await expectShown("AGENTS.md", text);
    if (autoSave === "off") expect(onDisk("AGENTS.md")).not.toContain(second);
    await eventually(() => expect(onDisk("lib/CLAUDE.md")).toContain(second));
  });

  test("one Undo takes all of it back", async () => {
    await undoInExplorer(second);
    await eventually(() =>
      expect(freshet("show", id)).toMatchObject({ title: `About lib/${first}`, content: `It is \`lib/${first}\`.` }),
    );
    expect(existsSync(path.join(folder, "lib", first))).toBe(true);
    await expectShown("AGENTS.md", `Typed: lib/${first} .`);
    await expectShown("lib/CLAUDE.md", `\`${first}\``);
    await eventually(() => expect(onDisk("AGENTS.md") + onDisk("lib/CLAUDE.md")).not.toContain(second));
    await editor.tidy();
  });

  test("a second rename follows the first into an entry's tab, and what I skip is reported", async () => {
    // A tab whose title changes is opened anew, and would take the focus.
    const title = `Draft with Auto Save ${autoSave}`;
    const draft = addEntry(title, `It is \`lib/${first}\`.`);
    await openEntry(title);
    await editor.showsText(`It is \`lib/${first}\`.`);
    await editor.typeAtEnd(" Mine.");
    if (autoSave !== "off") await eventually(() => expect(freshet("show", draft).content).toContain("Mine."));
    await rename(first, second);
    await editor.clickToast(`old path of ${first}`, "Update Now");
    await editor.page.getByRole("tab", { name: title }).click();
    await editor.showsText(`It is \`lib/${second}\`. Mine.`);
    await eventually(async () => {
      await editor.driver("command", "workbench.action.files.saveAll");
      for (const file of ["AGENTS.md", "lib/CLAUDE.md"]) expect(onDisk(file)).toContain(second);
    });
    await eventually(() => expect(freshet("show", draft).content).toBe(`It is \`lib/${second}\`. Mine.`));

    await rename(second, third);
    await editor.toast(`old path of ${second}`).waitFor();
    await editor.clearToasts();
    await editor.palette("Freshet: Check for Stale Knowledge");
    await editor.choice(`lib/${second} moved to lib/${third}`).waitFor();
    await editor.page.keyboard.press("Escape");
    await editor.tidy();
  });

  test("Check puts the cursor on the finding after emoji, and a link is one row with one fix", async () => {
    const before = onDisk("docs/AGENTS.md");
    await editor.palette("Freshet: Check for Stale Knowledge");
    const rows = editor.page.locator(".quick-input-list .monaco-list-row");
    await editor.page.locator(".quick-input-widget", { hasText: "Stale: " }).locator("input[type=text]").fill("docs/AGENTS.md:3");
    await eventually(async () => expect(await rows.count()).toBe(2));
    await editor.page.keyboard.press("ArrowDown");
    await editor.page.keyboard.press("Enter");
    await editor.showsLine("AGENTS.md", before.split("\n")[2]);
    await editor.page.keyboard.type("|");
    await editor.showsText("[src/auth.ts](|../src/auth.ts)");
    await editor.page.keyboard.press("Backspace");
    await editor.showsText(before);

    await eventually(async () => {
      await editor.page.keyboard.press("Escape");
      await editor.page.keyboard.press("ControlOrMeta+.");
      await editor.page.locator(".action-widget .focused", { hasText: "Use the new path ../src" }).waitFor({ timeout: 3000 });
    });
    await editor.page.keyboard.press("Enter");
    await editor.showsText("`src/auth.ts` [src/auth/session.ts](../src/auth/session.ts)");
    if (autoSave !== "off") await eventually(() => expect(onDisk("docs/AGENTS.md")).toContain("session.ts"));
    await editor.tidy();
  });
});

test("Undo takes a rename's update back in the one closed file that names it", async () => {
  const before = onDisk("web/AGENTS.md");
  await rename("closed.txt", "shut.txt");
  await editor.clickToast("Update the old path of closed.txt in web/AGENTS.md?", "Update Now");
  await eventually(() => expect(onDisk("web/AGENTS.md")).toContain("lib/shut.txt"));
  await undoInExplorer("shut.txt");
  await eventually(() => expect(onDisk("web/AGENTS.md")).toBe(before));
  await editor.tidy();
});

test("a linked document and a skill's description follow a rename", async () => {
  await rename("linked.txt", "joined.txt");
  await editor.clickToast("old path of linked.txt", "Update Now");
  for (const file of ["web/guide.md", ".claude/skills/link/SKILL.md"]) {
    await eventually(() => expect(onDisk(file)).toContain("lib/joined.txt"));
  }
  await editor.tidy();
});

test("Wait for the Merge asks again once the move is merged", async () => {
  const id = addEntry("Waiting", "See `lib/merged.txt`.");
  scratch.git(folder, "switch", "--create", "topic");
  await rename("merged.txt", "arrived.txt");
  await editor.clickToast("main does not have this move yet", "Wait for the Merge");
  scratch.git(folder, "add", ".");
  scratch.git(folder, "commit", "-m", "Rename");
  scratch.git(folder, "branch", "--force", "main");
  scratch.git(folder, "switch", "main");
  await editor.toast("The move has reached main").waitFor();
  expect(freshet("show", id).version).toBe(1);
  await editor.clickToast("The move has reached main", "Update Now");
  await eventually(() => expect(freshet("show", id).content).toBe("See `lib/arrived.txt`."));
  await editor.tidy();
});

test("search keeps a word in sight at every letter of it", async () => {
  addEntry("Settings", "The configuration is read once.");
  await editor.palette("Freshet: Search Knowledge");
  const box = editor.page.getByPlaceholder("Search titles and content");
  for (const typed of ["configura", "configuratio"]) {
    await box.fill("zzz");
    await editor.choice("Nothing has all of these words").waitFor();
    await box.fill("");
    await box.pressSequentially(typed);
    // The rows of a shorter word could still be showing, so it takes a whole word before it to tell.
    await editor.page.keyboard.press("Home");
    await box.pressSequentially("once ");
    await eventually(async () => expect(await editor.page.locator(".quick-input-list .monaco-list-row").count()).toBe(1));
    await editor.choice("The configuration is read once.").waitFor();
    expect(await editor.choice("partial match").count()).toBe(0);
  }
  await editor.page.keyboard.press("Escape");
});

test("an underline goes when a terminal puts the file back", async () => {
  const [there, away] = ["back.txt", "away.txt"].map((name) => path.join(folder, "lib", name));
  renameSync(there, away);
  addEntry("Coming back", "See `lib/back.txt`.");
  await openEntry("Coming back");
  await editor.squiggle().waitFor();
  renameSync(away, there);
  await editor.squiggle().waitFor({ state: "detached" });
  await editor.tidy();
});

test("every action of a task fits at 1280 px, and after a take-over the lens does not warn me of myself", async () => {
  const { refresh_id } = freshet("refresh", "request", addEntry("Held", "Text."), "--reason", "Wordy, ".repeat(30));
  const assistant = await scratch.assistant(folder, "An assistant whose maker gave it a remarkably long name");
  await assistant.call("pathrule_get_refresh_brief", { refresh_id });
  await assistant.close();
  await openEntry("Held");
  await editor.lens("Being repaired by").waitFor();
  await editor.screenshot("lens-held");
  const scrollbarWidth = 14;
  await eventually(async () => {
    const reject = await editor.lens("Reject").boundingBox();
    expect(reject.x + reject.width).toBeLessThan(1280 - scrollbarWidth);
  });

  await editor.lens("Take over").click();
  await editor.dialogButton("Take Over").click();
  await editor.lens("Release my claim").waitFor();
  expect(await editor.lens(/Being repaired by|Take over/).count()).toBe(0);
  await editor.lens("Release my claim").click();
  await editor.lens("Repair with assistant").waitFor();
  await editor.tidy();
});
