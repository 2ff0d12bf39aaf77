import { expect, test } from "vitest";
import { eventually } from "../../../scripts/lib/waiting";
import { sandbox } from "../support/sandbox";
import { sharedEditor, withAndWithoutAutoSave } from "../support/suite";

// What a person types or presses is what happens.
const editor = sharedEditor();
const { freshet, add, read, row } = sandbox(editor, "typing");
const committed = read("AGENTS.md");
const press = (key) => editor.page.keyboard.press(key);
const deleteKey = process.platform === "darwin" ? "Meta+Backspace" : "Delete";
const focused = (name) => row(name).and(editor.page.locator(".focused"));
const statusOf = (task) => freshet("refresh", "show", task).status;

async function open(title) {
  await row(title).click();
  await editor.showsText(`About ${title}.`);
}

withAndWithoutAutoSave((isAutoSaved) => {
  const save = () => isAutoSaved || editor.save();

  test("after a click, F2 and Delete act on the row and not on its text", async () => {
    const id = add("Clicked");
    await open("Clicked");
    await press("F2");
    await editor.answer("A short title", "Renamed");
    await eventually(async () => expect(await editor.driver("tabs")).toEqual(["Renamed.md"]));
    await focused("Renamed").waitFor();
    await press(deleteKey);
    await row("Renamed").waitFor({ state: "detached" });
    expect(freshet("show", id)).toMatchObject({ archived: true, content: "About Clicked.", version: 3 });

    await row("Prices").click();
    await editor.showsLine("AGENTS.md", "## Prices");
    await press(deleteKey);
    await eventually(() => expect(read("AGENTS.md")).toBe(committed.replace(/## Prices\n\n.*\n\n/, "")));
  });

  test("after an arrow, keys act on the row with the focus, and Enter goes to its text", async () => {
    const ids = ["First", "Second", "Third"].map((title) => add(title));
    await row("Third").waitFor();
    await open("First");
    await press("ArrowDown");
    await press("F2");
    await editor.answer("A short title", "Middle");
    await focused("Middle").waitFor();
    await editor.toast('Renamed "Second"').waitFor();
    await press("ArrowDown");
    await press(deleteKey);
    await row("Third").waitFor({ state: "detached" });
    expect(ids.map((id) => freshet("show", id))).toMatchObject([
      { title: "First", archived: false },
      { title: "Middle", archived: false },
      { title: "Third", archived: true },
    ]);
    await editor.toast('Deleted "Third"').waitFor();
    await press("ControlOrMeta+z");
    await row("Third").waitFor();

    await open("First");
    await press("ArrowDown");
    await press("Enter");
    await editor.page.locator(".editor-instance .monaco-editor.focused", { hasText: "Middle" }).waitFor();
  });

  test("mistyped front matter refuses the save, is underlined, and stays in the tab", async () => {
    const id = add("Strict", "--path", "src");
    await open("Strict");
    const good = await editor.driver("activeText");
    const adding = (line) => good.replace("/src\n", `/src\n${line}\n`);
    const mistakes = [
      [adding("related paths: /lib"), '"related paths: /lib" is not a field'],
      [adding("  activation: on_request"), '"activation: on_request" is not a field'],
      [adding("related_paths: [/lib"), "This list is not closed"],
      [`${good.replace("/src\n---", "/src")}\n\n---\n`, '"About Strict." is not a field'],
      [good.slice(1), "The front matter is not opened"],
    ];
    // Auto Save stops at the first refusal, and goes on when the text is mended.
    for (const [text, reason] of isAutoSaved ? mistakes.slice(-1) : mistakes) {
      await editor.clearToasts();
      await editor.pasteOver(text);
      await save();
      await editor.toast(reason).waitFor();
      await editor.page.locator(".squiggly-error").first().waitFor();
      expect([await editor.driver("activeText"), freshet("show", id).version]).toEqual([text, 1]);
    }
    await editor.pasteOver(good.replace("title: Strict", "title: Bug #12 again"));
    await save();
    await row("Bug #12 again").waitFor();
    expect(freshet("show", id)).toMatchObject({ node_path: "/src", content: "About Strict.", version: 2 });
  });

  test("a conflict is settled on its diff or from the palette, after its toast has gone", async () => {
    const id = add("Contested");
    await open("Contested");
    const conflictWith = async (theirs) => {
      // A text that cannot be saved stays unsaved, with Auto Save too.
      const mine = `${await editor.driver("activeText")} Mine.`;
      await editor.pasteOver(mine.slice(1));
      freshet("edit", id, "--content", theirs);
      await editor.pasteOver(mine);
      await save();
      await editor.toast("was changed while you were editing it").waitFor();
      // A save that the person did not ask for must leave the focus with them.
      expect(await editor.driver("activeTab")).toMatch(isAutoSaved ? "Contested.md" : "your text");
      await editor.clearToasts();
    };
    await conflictWith("Theirs.");
    await editor.tabButton("Save Mine").click();
    await eventually(async () => expect(await editor.driver("tabs")).toEqual(["Contested.md"]));
    expect(freshet("show", id)).toMatchObject({ content: "About Contested. Mine.", version: 3 });

    await conflictWith("Theirs again.");
    await editor.palette("Freshet: Discard Mine");
    await editor.showsText("Theirs again.");
    expect(freshet("show", id).version).toBe(4);
  });

  test.runIf(!isAutoSaved)("an entry with unsaved text is not renamed behind its tab", async () => {
    add("Busy");
    await open("Busy");
    await editor.typeAtEnd(" More.");
    await editor.menu(row("Busy"), "Rename");
    await editor.answer("A short title", "Idle");
    expect(await editor.refusedAnswer("has unsaved text")).toBe("Idle");
  });

  test("a refused reason, note or title stays in its box", async () => {
    const [id] = ["Doubted", "Taken"].map((title) => add(title));
    const withCode = "``` is how it starts";
    await row("Taken").waitFor();
    await editor.menu(row("Doubted"), "Flag Entry as Stale");
    await editor.pick("Unclear");
    await editor.answer("Say what looks wrong", withCode);
    expect(await editor.refusedAnswer("fenced code block")).toBe(withCode);
    await editor.answer("fenced code block", "It is vague");
    await row("Doubted, memory, refresh task").waitFor();
    const task = freshet("refresh", "list").refreshes.find(({ subject_id }) => subject_id === id).refresh_id;

    await editor.menu(row("Doubted"), "Reject Task");
    await editor.answer("Why is it still true", withCode);
    expect(await editor.refusedAnswer("fenced code block")).toBe(withCode);
    await press("Escape");
    expect(statusOf(task)).toBe("pending");

    await editor.menu(row("Doubted"), "Rename");
    await editor.answer("A short title", "Taken");
    expect(await editor.refusedAnswer("That title is already used")).toBe("Taken");
  });

  test("Mark Applied saves the repair first, and leaves the task open if it cannot", async () => {
    const markApplied = async () => {
      await editor.lens("Mark applied").click();
      if (!isAutoSaved) await editor.dialogButton("Save and Mark Applied").click();
    };
    const id = add("Outdated");
    const onEntry = freshet("refresh", "request", id, "--reason", "It is old").refresh_id;
    await row("Outdated, memory, refresh task").waitFor();
    await open("Outdated");
    await editor.pasteOver((await editor.driver("activeText")).replace("node_path:", "node path:"));
    await markApplied();
    await editor.toast("the task is still open").waitFor();
    expect(statusOf(onEntry)).toBe("pending");
    await editor.tidy();

    const section = freshet("list").sections.find(({ title }) => title === "Conventions").id;
    const onSection = freshet("refresh", "request", section, "--reason", "One is missing").refresh_id;
    await row("Conventions, rule, refresh task").click();
    await editor.lens("One is missing").waitFor();
    await editor.typeAtEnd("Mended.");
    await markApplied();
    await eventually(() => expect(statusOf(onSection)).toBe("applied"));
    expect(read("AGENTS.md")).toContain("Mended.");
    // A repair that the checkout has lost would bar the next flag.
    freshet("refresh", "reopen", onSection);
    freshet("refresh", "resolve", onSection, "--status", "rejected");
  });
});
