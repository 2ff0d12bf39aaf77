import { once } from "node:events";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { afterAll, expect, test } from "vitest";
import { type CancellationToken, CancellationTokenSource } from "vscode-jsonrpc/node";
import { BackendProcess } from "../../lib/backend";
import { onPath } from "../../lib/run";
import { Scratch } from "../../lib/scratch";
import { eventually } from "../../lib/waiting";

const isUnix = process.platform !== "win32";
const scratch = new Scratch();
const folder = scratch.demo();
afterAll(() => scratch.remove());

/** A git that never answers the commands that match a shell pattern, and notes the process id of each. */
function stuckGit(pattern: string) {
  const bin = mkdtempSync(path.join(scratch.dir, "stuck-"));
  const pidFile = path.join(bin, "pids");
  const stuck = `case "$*" in ${pattern}) echo $$ >> "${pidFile}"; exec sleep 600;; esac`;
  writeFileSync(pidFile, "");
  writeFileSync(path.join(bin, "git"), `#!/bin/sh\n${stuck}\nexec "${onPath("git")}" "$@"\n`, { mode: 0o755 });
  const running = () => readFileSync(pidFile, "utf8").split("\n").filter(Boolean).map(Number).filter(isRunning);
  return {
    env: { ...scratch.env, PATH: bin + path.delimiter + scratch.env.PATH },
    running,
    started: () => eventually(() => expect(running()).not.toEqual([])),
  };
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Starts a check, and returns once it waits for git. No files are watched, since a watcher runs gits of its own. */
async function busyBackend(token?: CancellationToken) {
  const git = stuckGit("*ls-files*");
  const backend = await BackendProcess.start(folder, git.env, { watch_files: false });
  const outcome = backend.call("freshet/check", {}, token).catch((error) => error);
  await git.started();
  return { backend, outcome, git };
}

test.runIf(isUnix)("a cancelled call stops its git, and the server goes on", async () => {
  const cancellation = new CancellationTokenSource();
  const { backend, outcome, git } = await busyBackend(cancellation.token);
  cancellation.cancel();
  expect(await outcome).toMatchObject({ code: -32800 });
  expect(git.running()).toEqual([]);
  expect(await backend.call("freshet/describeFolder", {})).toMatchObject({ root: folder });
  await backend.stop();
});

test.runIf(isUnix).each(["SIGINT", "SIGTERM"] as const)("%s ends a busy server and its git", async (signal) => {
  const { backend, git } = await busyBackend();
  backend.process.kill(signal);
  expect(await once(backend.process, "exit")).toEqual([0, null]);
  expect(git.running()).toEqual([]);
});

test.runIf(isUnix)("an editor that leaves ends the server and its watcher's gits", async () => {
  const git = stuckGit("*ls-files*");
  const backend = await BackendProcess.start(folder, git.env);
  await git.started();
  await backend.stop();
  expect(git.running()).toEqual([]);
});

test.runIf(process.platform === "linux")("a frame of 256 MiB is refused, and costs no memory", async () => {
  const backend = await BackendProcess.start(folder, scratch.env);
  const { stdin, stdout, pid } = backend.process;
  const peakMegabytes = () => Number(readFileSync(`/proc/${pid}/status`, "utf8").match(/VmHWM:\s*(\d+)/)?.[1]) / 1024;
  await backend.call("freshet/describeFolder", {});
  const before = peakMegabytes();
  let replies = "";
  stdout.on("data", (chunk) => {
    replies += chunk;
  });
  const mebibyte = Buffer.alloc(1 << 20, " ");
  stdin.write(`Content-Length: ${256 << 20}\r\n\r\n`);
  for (let sent = 0; sent < 256; sent++) stdin.write(mebibyte);
  await backend.call("freshet/describeFolder", {});
  expect(replies).toContain("too_large");
  expect(peakMegabytes() - before).toBeLessThan(30);
  await backend.stop();
});
