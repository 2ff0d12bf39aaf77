import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import type { Brief, History, Refresh, RefreshList } from "../../shared/protocol";
import type { Assistant } from "../lib/assistant";
import type { Scratch } from "../lib/scratch";

// The file is long, so that a write which was not atomic would sometimes be caught half done.
const below = "Another line that no repair may touch.\n".repeat(500);

function fileAt(count: number): string {
  return `## Counter\n\nThe count is ${count}.\n\n## Below\n\n${below}`;
}

/** Repairs one section again and again, each time adding one to its number, so that the file shows which repairs were made. */
export class SectionRepairs {
  private readonly file: string;
  /** The number in the file when it was last audited, and when a repair was last acknowledged. */
  private count = 0;
  private acknowledged = 0;
  private sectionId = "";

  constructor(
    private readonly scratch: Scratch,
    readonly folder: string,
  ) {
    this.file = path.join(folder, "AGENTS.md");
    writeFileSync(this.file, fileAt(0));
  }

  get repairs(): number {
    return this.count;
  }

  async work(writer: Assistant): Promise<never> {
    for (let from = this.count; ; from++) {
      const flag = { file: "AGENTS.md", heading: "Counter", reason: `${from}` };
      const { refresh_id, subject_id } = await writer.call<Refresh>("pathrule_request_refresh", flag);
      this.sectionId = subject_id;
      const { claim_token } = await writer.call<Brief>("pathrule_get_refresh_brief", { refresh_id });
      const content_edit = { op: "str_replace", find: `${from}`, replace: `${from + 1}` };
      await writer.call("pathrule_update_memory", { id: subject_id, content_edit, refresh_id, claim_token });
      this.acknowledged = from + 1;
    }
  }

  /** Checks what a kill has left, and clears the task that the dead writer may hold. */
  audit(): void {
    const text = readFileSync(this.file, "utf8");
    this.count = Number(/The count is (\d+)/.exec(text)?.[1]);
    assert.equal(text, fileAt(this.count), "a file was left half written");
    assert.ok(this.count >= this.acknowledged, "an acknowledged repair was lost");
    for (const task of this.tasks("applied")) {
      assert.ok(Number(task.reason) < this.count, "a task is applied and its file unchanged");
    }
    for (const task of [...this.tasks("pending"), ...this.tasks("in_progress")]) {
      assert.equal(
        task.edited_since_flagged,
        Number(task.reason) < this.count,
        "an open task does not say that its file changed",
      );
      this.scratch.freshet(this.folder, "refresh", "resolve", task.refresh_id, "--status", "rejected", "--force");
    }
    if (this.count > 0) {
      const { versions } = this.scratch.freshet<History>(this.folder, "history", this.sectionId);
      assert.equal(versions[0]?.assistant, "writer", "the last repair cannot be undone");
    }
  }

  private tasks(status: string): Refresh[] {
    return this.scratch.freshet<RefreshList>(this.folder, "refresh", "list", "--status", status).refreshes;
  }
}
