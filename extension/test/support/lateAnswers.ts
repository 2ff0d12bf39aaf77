import { existsSync, mkdtempSync, renameSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { expect } from "vitest";
import { binaryPath } from "../../../scripts/lib/build";
import { eventually } from "../../../scripts/lib/waiting";

/** Makes a race happen on every run: `program`, for the setting freshet.path, is the real backend with one answer held back. */
export function lateAnswers(scratch) {
  const dir = mkdtempSync(path.join(scratch.dir, "relay-"));
  const [program, draft, wanted, held] = ["freshet", "draft", "wanted", "held"].map((name) => path.join(dir, name));
  const relay = [process.execPath, path.join(__dirname, "relay.js"), binaryPath, wanted, held].map((word) => `"${word}"`);
  const script = ["#!/bin/sh", `[ "$1" = lsp ] && exec ${relay.join(" ")}`, `exec "${binaryPath}" "$@"`];
  writeFileSync(program, script.join("\n"), { mode: 0o755 });

  /** Holds the next answer to a request whose JSON matches, which `cause` brings about. The result lets it go, and waits until it has gone. */
  async function hold(request, cause) {
    writeFileSync(draft, request.source);
    renameSync(draft, wanted);
    await cause();
    await eventually(() => expect(existsSync(held), `an answer to ${request} is held`).toBe(true));
    return () => {
      writeFileSync(held, "");
      return eventually(() => expect(existsSync(held)).toBe(false));
    };
  }
  return { program, hold };
}
