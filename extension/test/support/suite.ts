import { afterAll, afterEach, beforeAll } from "vitest";
import { Scratch } from "../../../scripts/lib/scratch";
import { Editor } from "./editor";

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
