import { readFileSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { eventually } from "../../../scripts/lib/waiting";
import { scratch, sharedEditor } from "../support/suite";

// One story: each test goes on from the one before.
const editor = sharedEditor({ "chat.disableAIFeatures": true });
const oddFile = "src/[a](b) *c*.ts";
const folder = scratch.demo("statements", { [oddFile]: "// Prices\nexport const unit = 'cent';\n" });
const freshet = (...args) => scratch.freshet(folder, ...args);
const stateOf = (words) => freshet("audit", "--all").statements.find(({ text }) => text.includes(words));
const session = path.join(folder, "src", "auth", "session.ts");
const editSession = (find, replacement) => writeFileSync(session, readFileSync(session, "utf8").replace(find, replacement));
const line = (words) => editor.page.locator(".editor-instance .view-line", { hasText: words });
const start = { position: { x: 30, y: 8 } };

beforeAll(async () => {
  freshet("verify", "AGENTS.md:12", "--cite", `${oddFile}:2`);
  await editor.open({ folder });
  await editor.showSidebar();
  for (const view of ["Knowledge", "History"]) await editor.collapse(view);
  await editor.row("Needs Attention", "Findings, 1").waitFor();
});

test("an instruction file's menu hands its audit to the assistant", async () => {
  await editor.driver("open", path.join(folder, "AGENTS.md"));
  await editor.squiggle().waitFor();
  await editor.menu(line("Prices are whole"), "Audit with Assistant");
  await editor.toast("is on your clipboard").waitFor();
  expect(await editor.driver("clipboard")).toContain('freshet_audit: ["/AGENTS.md"]');
});

test("a hover finds its statement in unsaved text, and its link opens the cited line", async () => {
  await line("A small shop").click(start);
  await editor.page.keyboard.press("Home");
  await editor.page.keyboard.type("New.\n\n");
  await line("Prices are whole").hover(start);
  await editor.page.locator(".monaco-hover a").getByText(`${oddFile}:2`, { exact: true }).click();
  await editor.showsLine(path.basename(oddFile), "export const unit = 'cent';");
  await editor.lens("cited by 1 statement").click();
  await editor.pick("Prices are whole");
  await editor.showsLine("AGENTS.md", "Prices are whole cents, and are formatted only at the edge.");
  await editor.driver("closeAll");
});

test("I cite a selection, and then another in unsaved text, which joins it", async () => {
  await editor.driver("open", session);
  // The lens pushes the lines down. It comes after the answer that tells the menu that this is no instruction file.
  await editor.lens("1 rule").waitFor();
  await line("sessionDays = 30").click(start);
  await editor.page.keyboard.press("ControlOrMeta+l");
  await editor.menu(line("sessionDays = 30").getByText("sessionDays"), "Cite Selection");
  await editor.choice("A small shop").waitFor();
  await editor.page.keyboard.type("lasts 30");
  await editor.pick("A session lasts");
  await editor.lens("cited by 1 statement").waitFor();

  await line("sessionDays = 30").click(start);
  await editor.page.keyboard.press("Home");
  await editor.page.keyboard.press("Enter");
  await line("return ageInDays").click(start);
  await editor.palette("Freshet: Cite Selection");
  await editor.dialogButton("Save and Cite").click();
  await editor.choice("citing this file").getByText("A session lasts").waitFor();
  await editor.page.keyboard.press("Enter");
  await editor.toast("It cites src/auth/session.ts:2, src/auth/session.ts:5.").waitFor();
  scratch.git(folder, "add", ".");
  scratch.git(folder, "commit", "-m", "Verify");
});

test("a committed change to cited code is under review, with a diff and Still True", async () => {
  editSession("> sessionDays", ">= sessionDays");
  scratch.git(folder, "commit", "--all", "-m", "End a day earlier");
  await editor.lens("cited by 1 statement, 1 to review").waitFor();
  await editor.row("Needs Attention", "Changed Statements, 1").waitFor();
  await editor.row("Needs Attention", "Changed since it was verified: src/auth/session.ts:5").click();
  const side = (name) => editor.page.locator(`.monaco-diff-editor .${name} .view-lines`);
  await side("modified").getByText("ageInDays >= sessionDays").waitFor();
  await editor.page.locator(".monaco-diff-editor").getByText("ageInDays > sessionDays").first().waitFor();
  await editor.tabButton("Still True").click();
  await editor.row("Needs Attention", "Changed Statements").waitFor({ state: "detached" });
  expect(stateOf("A session lasts").state).toBe("verified");
  await eventually(async () => expect(await editor.driver("tabs")).toEqual(["session.ts"]));
});

test("Still True is refused for lines that are gone, and I flag the statement", async () => {
  editSession("export const sessionDays = 30;\n", "");
  const row = editor.row("Needs Attention", "Changed since it was verified: src/auth/session.ts:2");
  await editor.rowAction(row, "Still True");
  await editor.toast(/those lines were removed.*Freshet: Cite Selection/).waitFor();
  await editor.menu(row, "Flag for Repair");
  await editor.answer("Say what looks wrong", "Sessions no longer end");
  await editor.row("Needs Attention", /^Sessions, .*Sessions no longer end/).waitFor();
  expect(stateOf("A session lasts").state).toBe("flagged");
});
