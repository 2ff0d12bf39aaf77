import { appendFileSync, existsSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { eventually } from "../../../scripts/lib/waiting";
import { sandbox } from "../support/sandbox";
import { scratch, sharedEditor } from "../support/suite";

// A text lives in a file or in the store: where a new one goes, and how it moves from one to the other.
const editor = sharedEditor();
const { folder, freshet, add, read, row } = sandbox(editor, "owners");
const billing = "src/billing/AGENTS.md";
const committed = { root: read("AGENTS.md"), billing: read(billing) };
const stored = () => freshet("list").entries.map(({ title, node_path }) => `${title} ${node_path}`);
const isAsCommitted = () => eventually(() => expect(scratch.git(folder, "status", "--porcelain")).toBe(""));
const press = (key) => editor.page.keyboard.press(key);

async function begin(command, title, place) {
  await editor.palette(`Freshet: ${command}`);
  await editor.answer("A short title", title);
  await editor.answer("Where it applies", place);
}

test("New Rule asks where it should live, New Skill does not ask again, and Undo takes each back", async () => {
  await begin("New Rule", "Rounding", "src/billing");
  await editor.choice(/Freshet's store.*Only this machine has the text/).waitFor();
  await editor.choice(/src\/billing\/AGENTS.md.*Teammates get the text/).waitFor();
  await editor.screenshot("destination");
  await press("Enter");
  await editor.answer(`New Rule in ${billing}`, "Always round half up.");
  await editor.showsLine("AGENTS.md", "## Rounding");
  expect([read(billing), stored()]).toEqual([`${committed.billing}\n## Rounding\n\nAlways round half up.\n`, []]);
  await editor.clickToast(`Added "Rounding" to ${billing}. Teammates get the text`, "Undo");
  await isAsCommitted();

  await begin("New Skill", "Cut a release", "/");
  await editor.answer("New Skill in .agents/skills/cut-a-release/SKILL.md", "Tag the commit.");
  await editor.showsText('name: "cut-a-release"');
  await editor.clickToast("to .agents/skills/cut-a-release/SKILL.md", "Undo");
  await isAsCommitted();
});

test("the answer can be changed later", async () => {
  await editor.palette("Freshet: Choose Where New Knowledge Lives");
  await editor.choice("Ask each time").waitFor();
  await editor.screenshot("destination-change");
  await editor.pick("Freshet's store");
  await begin("New Memory", "Staging", "/");
  await editor.answer("New Memory in Freshet's store", "It is reset on Mondays.");
  await editor.toast(`Added "Staging" to Freshet's store. Only this machine has the text.`).waitFor();
  expect(stored()).toEqual(["Staging /"]);
  await isAsCommitted();
});

test("several entries move to their nearest files with their tasks, the toast names what is lost, and Undo brings them back", async () => {
  const retries = add("Retries");
  freshet("refresh", "request", retries, "--reason", "It is five now");
  add("Totals", "--path", "src/billing/invoice.ts");
  await row("Totals").waitFor();
  await row("Retries, memory, refresh task").click();
  await editor.showsText("About Retries.");
  await row("Totals").click({ modifiers: ["ControlOrMeta"] });
  await editor.menu(row("Totals"), "Move to File");
  await editor.choice("The nearest file of each").waitFor();
  await editor.screenshot("move-to-file");
  await press("Enter");
  await editor.showsLine("AGENTS.md", "## Retries");
  await editor.lens("It is five now").waitFor();
  expect([read(billing), stored()]).toEqual([`${committed.billing}\n## Totals\n\nAbout Totals.\n`, []]);
  await editor.screenshot("moved-to-file");

  await editor.clickToast(/Moved 2 entries to .*Teammates get the text.*"Totals".*invoice\.ts/, "Undo");
  await isAsCommitted();
  expect(stored()).toEqual(["Retries /", "Totals /src/billing/invoice.ts"]);
  expect(freshet("refresh", "list").refreshes).toMatchObject([{ subject_id: retries, reason: "It is five now" }]);
});

test("off the default branch a move asks first, a file that no assistant reads is refused, and Undo leaves what I have changed", async () => {
  scratch.git(folder, "switch", "--create", "topic");
  onTestFinished(() => void scratch.git(folder, "switch", "main"));
  add("Tokens", "--path", "src/auth");
  await row("Tokens").click();
  await editor.showsText("About Tokens.");
  await editor.palette("Freshet: Move to File");
  await editor.page.locator(".monaco-dialog-box", { hasText: "You are not on main" }).waitFor();
  await editor.screenshot("move-off-branch");
  await editor.dialogButton("Move Now").click();
  await editor.pick("Another file");
  await editor.answer("An instruction file", "src/auth/notes.txt");
  expect(await editor.refusedAnswer("No assistant reads")).toBe("src/auth/notes.txt");
  await editor.answer("No assistant reads", "src/auth/AGENTS.md");
  await editor.showsText("About Tokens.");
  const toast = 'Moved "Tokens" to src/auth/AGENTS.md';
  await editor.toast(toast).waitFor();
  expect([stored(), existsSync(path.join(folder, "src/auth/notes.txt"))]).toEqual([[], false]);

  appendFileSync(path.join(folder, "src/auth/AGENTS.md"), "They last an hour.\n");
  await editor.showsText("They last an hour.");
  await editor.clickToast(toast, "Undo");
  await editor.toast("src/auth/AGENTS.md, which was left as it is").waitFor();
  expect([stored(), read("src/auth/AGENTS.md")]).toEqual([["Tokens /src/auth"], expect.stringContaining("an hour")]);
});

test("a file and a section move to the store at once, and Undo gives the same bytes back", async () => {
  await row("Prices").click();
  await row("AGENTS.md, 2").click({ modifiers: ["ControlOrMeta"] });
  await editor.menu(row("Prices"), "Move to Store");
  await row(/^Prices, memory$/).waitFor();
  expect(stored().sort()).toEqual(["Invoices /src/billing", "Prices /", "Refunds /src/billing"]);
  await eventually(() => expect(read("AGENTS.md")).toBe(committed.root.replace(/## Prices\n\n.*\n\n/, "")));
  await editor.clickToast("Moved 3 sections to Freshet's store. Only this machine has the text.", "Undo");
  await isAsCommitted();
  await eventually(() => expect(stored()).toEqual([]));
});

test("Move to Store takes only what the filter shows of a file, and from the palette asks what to move", async () => {
  await editor.palette("Freshet: Filter Knowledge");
  await editor.pick("Memories");
  await row("Conventions").waitFor({ state: "detached" });
  await editor.menu(row("AGENTS.md, 3"), "Move to Store");
  await editor.toast("Moved 3 sections").waitFor();
  expect(read("AGENTS.md")).toMatch(/^# Tidepool\n\n## Conventions\n/);
  await editor.palette("Freshet: Clear Filter");

  await editor.tidy();
  await editor.palette("Freshet: Move to Store");
  await editor.choice(/src\/billing\/AGENTS.md.*all its sections/).waitFor();
  await editor.screenshot("move-to-store");
  await editor.pick("all its sections");
  await editor.toast("Moved 2 sections").waitFor();
  expect(stored()).toHaveLength(5);
});

test("Fix All archives an entry that an earlier release copied from a file, and Undo brings it back", async () => {
  writeFileSync(path.join(folder, "GEMINI.md"), "## Harbours\n\nEach has a code.\n");
  const { id } = freshet("list").sections.find(({ title }) => title === "Harbours");
  const { kind, title, content, origin } = freshet("show", id);
  const copies = path.join(scratch.dir, "copies.jsonl");
  writeFileSync(copies, JSON.stringify({ kind, title, content, origin }));
  freshet("import", copies);
  await row(/^Harbours, memory, stale$/).waitFor();
  await editor.palette("Freshet: Fix All Findings");
  await editor.page.locator(".multiDiffEditor .view-lines", { hasText: "title:" }).first().waitFor();
  await editor.screenshot("fix-copy");
  await editor.clickToast("go to the archive, since a file has their text: 1", "Fix All");
  await editor.toast("Findings fixed").waitFor();
  expect(stored()).toEqual([]);
  await editor.clickToast("Findings fixed", "Undo");
  await eventually(() => expect(stored()).toEqual(["Harbours /"]));
});
