import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import * as path from "node:path";
import { promisify } from "node:util";
import type { Scratch } from "../lib/scratch";

/** The real Gemini CLI starts the server that connect configured. */
export async function tryGemini(scratch: Scratch): Promise<void> {
  const folder = scratch.demo();
  scratch.freshet(folder, "connect", "gemini");
  // What answering "Trust this folder" leaves behind.
  writeFileSync(path.join(scratch.home, ".gemini", "trustedFolders.json"), JSON.stringify({ [folder]: "TRUST_FOLDER" }));
  const { FRESHET_HOME, ...bareEnv } = scratch.env;
  const { stdout, stderr } = await promisify(execFile)("gemini", ["mcp", "list"], { cwd: folder, env: bareEnv, timeout: 90_000 });
  assert.match(stdout + stderr, /freshet.* Connected/);
  console.log((stdout + stderr).trim());
}
