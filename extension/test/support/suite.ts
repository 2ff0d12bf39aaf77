import { afterEach, beforeAll, beforeEach, describe, test } from "vitest";
import { Editor } from "../../../scripts/lib/editor";
import { Scratch } from "../../../scripts/lib/scratch";

export const scratch = new Scratch();
const editor = new Editor(scratch);

/** The editor starts for the first file, and stops after the last. */
const withEditor = test.extend({
  started: [
    // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from this pattern.
    async ({}, use) => {
      try {
        await editor.start();
        await use(editor);
      } finally {
        await editor.stop();
        scratch.remove();
      }
    },
    { scope: "worker" },
  ],
});

/**
 * One editor and one scratch home serve every file, since starting VS Code is slow. A file has a window, settings and
 * folders of its own. A failed test leaves a screenshot, and ends the file: the rest would each wait out their timeouts.
 */
export function sharedEditor(settings = {}) {
  withEditor.beforeAll(({ started }) => started.server.resetSettings(settings));
  withEditor.afterAll(({ started }) => started.closeWindow());
  let hasFailed = false;
  beforeEach(({ skip }) => {
    if (hasFailed) skip("an earlier test in this window failed");
  });
  afterEach(async ({ task }) => {
    if (task.result?.state !== "fail") return;
    hasFailed = true;
    // A toast that says why has gone by the time that a test gives up.
    await editor.driver("command", "notifications.showList").catch(() => undefined);
    await editor.screenshot(`failed-${task.name.replace(/\W+/g, "-").slice(0, 50)}`);
  });
  return editor;
}

/** Runs some tests twice in one window: as a person who saves by hand, and as one whose every pause is saved. */
export function withAndWithoutAutoSave(defineTests) {
  describe.each(["off", "afterDelay"])("with Auto Save %s", (mode) => {
    beforeAll(async () => {
      await editor.driver("setting", "files.autoSaveDelay", 200);
      await editor.driver("setting", "files.autoSave", mode);
    });
    defineTests(mode !== "off");
  });
}
