import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import * as path from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import type { Brief, Record as EntryRecord, Refresh, WriteResult } from "../shared/protocol";
import { SectionRepairs } from "./crash/sections";
import type { Assistant } from "./lib/assistant";
import { binaryPath, buildBinary } from "./lib/build";
import { Advice, capture, main } from "./lib/run";
import { Scratch } from "./lib/scratch";

const importSize = 200;
const killsBetweenAudits = 100;

/** Kills writers at random moments, and checks what they leave. Any loss is lasting, so an audit now and then finds it. */
class Trial {
  readonly scratch = new Scratch();
  private readonly folder = this.scratch.demo();
  readonly sections = new SectionRepairs(this.scratch, this.scratch.demo("sections"));
  /** The content of each version that was acknowledged, by its id. */
  readonly versions = new Map<string, string>();
  readonly tasks = new Set<string>();
  kills = 0;

  /** Writes, flags, claims and repairs for as long as it lives. */
  private async work(writer: Assistant): Promise<never> {
    for (;;) {
      const content = `Text ${Math.random()}`;
      const { id, version_id } = await writer.call<WriteResult>("pathrule_write_memory", {
        node_path: "/",
        title: content,
        content,
      });
      this.versions.set(version_id, content);
      const { refresh_id } = await writer.call<Refresh>("pathrule_request_refresh", { subject_id: id, reason: "Old" });
      this.tasks.add(refresh_id);
      const { claim_token } = await writer.call<Brief>("pathrule_get_refresh_brief", { refresh_id });
      const repair = { memory_id: id, content: "Repaired", refresh_id, claim_token };
      this.versions.set((await writer.call<WriteResult>("pathrule_update_memory", repair)).version_id, "Repaired");
    }
  }

  killWriter(): Promise<void> {
    return this.kill(this.folder, (writer) => this.work(writer), 150);
  }

  async killRepairer(): Promise<void> {
    await this.kill(this.sections.folder, (writer) => this.sections.work(writer), 400);
    this.sections.audit();
  }

  private async kill(folder: string, work: (writer: Assistant) => Promise<never>, withinMs: number): Promise<void> {
    const writer = await this.scratch.assistant(folder, "writer");
    const stopped = assert.rejects(work(writer), /Connection closed|Not connected|EPIPE/);
    await pause(Math.random() * withinMs);
    process.kill(writer.pid, "SIGKILL");
    this.kills++;
    await stopped;
  }

  async killImport(): Promise<void> {
    const file = path.join(this.scratch.dir, "batch.jsonl");
    const node_path = `/batch/${Math.random()}`;
    const line = (i: number): string => JSON.stringify({ kind: "memory", title: `${i}`, content: "Imported", node_path });
    writeFileSync(file, Array.from({ length: importSize }, (_, i) => line(i)).join("\n"));
    const importer = spawn(binaryPath, ["import", file], { cwd: this.folder, env: this.scratch.env, stdio: "ignore" });
    const exited = once(importer, "exit");
    await pause(Math.random() * 100);
    if (importer.kill("SIGKILL")) this.kills++;
    await exited;
  }

  audit(): void {
    const { checks } = this.scratch.freshet<{ checks: { status: string; message: string }[] }>(this.folder, "doctor");
    assert.equal(checks[0]?.status, "ok", checks[0]?.message);
    const lines = capture(binaryPath, ["export"], { cwd: this.folder, env: this.scratch.env }).trim().split("\n");
    const records = lines.slice(1).map((line): EntryRecord => JSON.parse(line));
    const stored = new Map(records.flatMap(({ versions = [] }) => versions.map((each) => [each.version_id, each.content])));
    for (const [id, content] of this.versions) assert.equal(stored.get(id), content, "an acknowledged write was lost");
    const tasks = new Set(records.flatMap(({ refreshes = [] }) => refreshes.map((task) => task.refresh_id)));
    for (const id of this.tasks) assert.ok(tasks.has(id), "an acknowledged flag was lost");
    const batches = new Map<string, number>();
    for (const { content, node_path, refreshes } of records) {
      assert.equal(content === "Repaired", refreshes?.[0]?.status === "applied", "a repair and its task disagree");
      if (content === "Imported") batches.set(node_path, (batches.get(node_path) ?? 0) + 1);
    }
    for (const size of batches.values()) assert.equal(size, importSize, "an import was left half done");
  }
}

main(async () => {
  const kills = Number(process.argv[2] ?? 1000);
  if (!(kills > 0)) throw new Advice("Usage: npm run crash -- [KILLS]");
  buildBinary();
  const trial = new Trial();
  for (let round = 0, audited = 0; trial.kills < kills; round++) {
    await Promise.all([trial.killWriter(), round % 5 === 4 ? trial.killImport() : trial.killWriter()]);
    await trial.killRepairer();
    if (trial.kills < Math.min(kills, audited + killsBetweenAudits)) continue;
    trial.audit();
    audited = trial.kills;
    console.log(
      `${trial.kills} kills: all ${trial.versions.size} acknowledged versions and ${trial.tasks.size} flags are there, ` +
        `${trial.sections.repairs} repairs of a section are whole, and the store is sound.`,
    );
  }
  assert.ok(trial.tasks.size > 0 && trial.sections.repairs > 0, "no writer lived long enough to show anything");
  // After a failure the folder stays, to be looked at.
  trial.scratch.remove();
});
