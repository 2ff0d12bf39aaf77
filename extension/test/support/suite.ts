import { afterAll, afterEach, beforeAll, beforeEach } from "vitest";
import { Editor } from "../../../scripts/lib/editor";
import { Scratch } from "../../../scripts/lib/scratch";

/**
 * One editor for all of a file's tests, since it takes seconds to start. A failed test leaves a screenshot,
 * and ends the file: the rest would each wait out their timeouts in whatever state it left.
 */
export function sharedEditor(options?) {
  const scratch = new Scratch();
  const editor = new Editor(scratch);
  beforeAll(() => editor.start(options));
  let hasFailed = false;
  beforeEach(({ skip }) => {
    if (hasFailed) skip("an earlier test in this editor failed");
  });
  afterEach(async ({ task }) => {
    if (task.result?.state !== "fail") return;
    hasFailed = true;
    await editor.screenshot(`failed-${task.name.replace(/\W+/g, "-").slice(0, 50)}`);
  });
  afterAll(async () => {
    await editor.stop();
    scratch.remove();
  });
  return { scratch, editor };
}
