import { readFileSync } from "node:fs";
import * as path from "node:path";
import { beforeAll, beforeEach, expect } from "vitest";
import { BackendProcess } from "../../../scripts/lib/backend";
import { eventually } from "../../../scripts/lib/waiting";
import { scratch } from "./suite";

/**
 * A window on a repository that each test finds as it was committed, with no entries. So a test can run twice.
 * A redraw gives a row's element to another row, so a test must see its last change in the tree before it clicks there.
 */
export function sandbox(editor, name) {
  const folder = scratch.demo(name);
  let backend: BackendProcess;
  const call = (method, params = {}) => backend.call(`freshet/${method}`, params);
  const freshet = (...args) => scratch.freshet(folder, ...args);

  /** Only a door that can ask a person may purge, and the command line asks at a terminal. */
  const purge = (...ids) => call("purgeEntries", { ids, confirmed: true });

  let firstRows: string[];
  const shownRows = async () => (await editor.view("Knowledge").getByRole("treeitem").allInnerTexts()).sort();

  async function reset() {
    await editor.page.keyboard.press("Escape");
    await editor.tidy();
    const live = (await call("listEntries")).entries.map(({ id }) => id);
    if (live.length > 0) await call("deleteEntries", { ids: live });
    const archive = await call("listEntries", { archived: true });
    const archived = [...archive.entries, ...(archive.sections ?? [])].map(({ id }) => id);
    if (archived.length > 0) await purge(...archived);
    scratch.git(folder, "restore", ".");
    scratch.git(folder, "clean", "-d", "--force");
    await eventually(async () => expect(await shownRows()).toEqual(firstRows));
  }

  beforeAll(async () => {
    backend = await BackendProcess.start(folder, scratch.env);
    await editor.open({ folder });
    await editor.showSidebar();
    for (const view of ["Needs Attention", "History"]) await editor.collapse(view);
    for (const last of ["Sessions, memory, stale", "Refunds"]) await editor.row("Knowledge", last).waitFor();
    firstRows = await shownRows();
    return () => backend.stop();
  });
  beforeEach(reset);

  return {
    folder,
    freshet,
    purge,
    add: (title, ...flags) => freshet("add", "memory", "--title", title, "--content", `About ${title}.`, ...flags).id,
    read: (file) => readFileSync(path.join(folder, file), "utf8"),
    row: (words) => editor.row("Knowledge", words),
  };
}
