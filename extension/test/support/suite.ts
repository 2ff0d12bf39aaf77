import { afterAll, afterEach, beforeAll } from "vitest";
import { Editor } from "../../../scripts/lib/editor";
import { Scratch } from "../../../scripts/lib/scratch";

/** One editor for all of a file's tests, since it takes seconds to start. A failed test leaves a screenshot. */
export function sharedEditor(options?) {
  const scratch = new Scratch();
  const editor = new Editor(scratch);
  beforeAll(() => editor.start(options));
  afterEach(async ({ task }) => {
    if (task.result?.state === "fail") await editor.screenshot(`failed-${task.name.replace(/\W+/g, "-").slice(0, 50)}`);
  });
  afterAll(async () => {
    await editor.stop();
    scratch.remove();
  });
  return { scratch, editor };
}
