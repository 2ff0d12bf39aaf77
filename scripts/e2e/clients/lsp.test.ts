import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { afterAll, expect, test } from "vitest";
import { CancellationTokenSource } from "vscode-jsonrpc/node";
import { BackendProcess } from "../../lib/backend";
import { onPath } from "../../lib/run";
import { Scratch } from "../../lib/scratch";
import { eventually } from "../../lib/waiting";

const isUnix = process.platform !== "win32";
const scratch = new Scratch();
const folder = scratch.demo();
afterAll(() => scratch.remove());

/** Starts a check whose git never answers, and returns once that git is running. */
async function busyBackend(token?: CancellationTokenSource["token"]) {
  const bin = mkdtempSync(path.join(scratch.dir, "stuck-"));
  const pidFile = path.join(bin, "pid");
  const stuck = `case "$*" in *ls-files*) echo $$ > ${pidFile}; exec sleep 600;; esac`;
  writeFileSync(path.join(bin, "git"), `#!/bin/sh\n${stuck}\nexec ${onPath("git")} "$@"\n`, { mode: 0o755 });
  const backend = await BackendProcess.start(folder, { ...scratch.env, PATH: bin + path.delimiter + scratch.env.PATH });
  const outcome = backend.call("freshet/check", {}, token).catch((error) => error);
  await eventually(() => expect(existsSync(pidFile) && readFileSync(pidFile, "utf8")).toMatch(/\n/));
  return { backend, outcome, git: Number(readFileSync(pidFile, "utf8")) };
}

const hasEnded = (pid: number) => eventually(() => expect(() => process.kill(pid, 0)).toThrow());

test.runIf(isUnix)("a cancelled call stops its git, and the server goes on", async () => {
  const cancellation = new CancellationTokenSource();
  const { backend, outcome, git } = await busyBackend(cancellation.token);
  cancellation.cancel();
  expect(await outcome).toMatchObject({ code: -32800 });
  await hasEnded(git);
  expect(await backend.call("freshet/describeFolder", {})).toMatchObject({ root: folder });
  await backend.stop();
});

test.runIf(isUnix).each(["SIGINT", "SIGTERM"] as const)("%s ends a busy server and its git", async (signal) => {
  const { backend, git } = await busyBackend();
  backend.process.kill(signal);
  expect(await once(backend.process, "exit")).toEqual([0, null]);
  await hasEnded(git);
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
