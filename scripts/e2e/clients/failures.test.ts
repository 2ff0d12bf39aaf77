import { spawnSync } from "node:child_process";
import { chmodSync, copyFileSync, readFileSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { expect, test } from "vitest";
import { binaryPath } from "../../lib/build";
import { capture } from "../../lib/run";
import { person } from "../support/teams";

const add = ["add", "memory", "--title", "New", "--content", "word ".repeat(5000)];
const isUnix = process.platform !== "win32";

function withStore() {
  const user = person();
  user.scratch.storeSections(user.folder);
  return { ...user, file: user.freshet("workspace", "list").workspaces[0].database, entries: user.freshet("list").entries };
}

test.runIf(isUnix)("a write that the disk has no room for says so, and the store is as it was", () => {
  const { scratch, folder, freshet, entries } = withStore();
  const limited = ["-c", 'ulimit -f 70 && exec "$@"', "sh", binaryPath, ...add];
  const { status, stderr } = spawnSync("sh", limited, { cwd: folder, env: scratch.env, encoding: "utf8" });
  expect([status, stderr]).toEqual([1, expect.stringContaining("Check that its disk has room")]);
  expect(freshet("list").entries).toEqual(entries);
  expect(freshet("doctor").checks[0].status).toBe("ok");
  expect(freshet(...add).version).toBe(1);
});

test.runIf(isUnix)("a read-only store says what to do, is left alone, and works again once that is done", () => {
  const { scratch, folder, file, entries } = withStore();
  const [before, program] = [readFileSync(file), path.join(scratch.dir, "freshet")];
  copyFileSync(binaryPath, program);
  // Permissions do not bind root.
  const account = process.getuid() === 0 ? { uid: 65_534, gid: 65_534 } : {};
  if (account.uid) capture("chown", ["-R", "65534:65534", scratch.dir]);
  const run = (...args) => spawnSync(program, args, { cwd: folder, env: scratch.env, encoding: "utf8", ...account });
  chmodSync(file, 0o444);
  expect(run(...add)).toMatchObject({ status: 1, stderr: expect.stringContaining("Give yourself write access") });
  expect(JSON.parse(run("list", "--json").stdout).entries).toEqual(entries);
  expect(readFileSync(file).equals(before)).toBe(true);
  capture("chmod", ["-R", "u+w", path.dirname(file)]);
  expect(run(...add).status).toBe(0);
});

test.for([
  ["overwritten in the middle", (bytes) => bytes.fill(0xff, 8192, bytes.length - 4096), "Put a backup in its place"],
  ["cut short", (bytes) => bytes.subarray(0, 20_000), "Put a backup in its place"],
  ["from a newer release", (bytes) => bytes.fill(99, 63, 64), "Update Freshet"],
])("a store that is %s says what to do, and is not touched", async ([, harm, advice]) => {
  const { scratch, attempt, freshet, file, entries } = withStore();
  const backup = path.join(scratch.dir, "backup.jsonl");
  freshet("export", "--out", backup);
  const sound = readFileSync(file);
  const harmed = harm(Buffer.from(sound));
  writeFileSync(file, harmed);
  for (const args of [["list"], add, ["import", backup], ["workspace", "init"]])
    expect((await attempt(...args)).error.message).toContain(advice);
  expect(freshet("doctor").checks[0]).toMatchObject({ status: "problem", message: expect.stringContaining(advice) });
  expect(readFileSync(file).equals(harmed)).toBe(true);
  writeFileSync(file, sound);
  expect(freshet("list").entries).toEqual(entries);
});
