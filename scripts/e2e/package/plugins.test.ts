import { readFileSync } from "node:fs";
import * as path from "node:path";
import type { StdioServerParameters } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, test } from "vitest";
import { Assistant } from "../../lib/assistant";
import { dist } from "../../lib/build";
import { thisPlatform } from "../../lib/platforms";
import { capture, version } from "../../lib/run";
import { geminiArchive, pluginsArchive, pluginsFolder } from "../../plugins/packages";
import { person } from "../support/teams";

const readJson = (...names) => JSON.parse(readFileSync(path.join(...names), "utf8"));

// `npm run clients` has the real assistants install these.
test("each plugin's own manifest and hooks start its program, with no Go or Node", async () => {
  const { scratch, folder } = person();
  const unpack = (archive) => capture("tar", ["-xzf", path.join(dist, archive)], { cwd: scratch.dir });
  unpack(pluginsArchive(thisPlatform));
  unpack(geminiArchive(thisPlatform));
  const marketplace = path.join(scratch.dir, pluginsFolder);
  const plugins = [
    [
      path.join(marketplace, readJson(marketplace, ".claude-plugin/marketplace.json").plugins[0].source),
      ".claude-plugin/plugin.json",
    ],
    [
      path.join(marketplace, readJson(marketplace, ".agents/plugins/marketplace.json").plugins[0].source.path),
      ".codex-plugin/plugin.json",
    ],
    [scratch.dir, "gemini-extension.json"],
  ];
  const env = { HOME: scratch.home, PATH: scratch.barePath() };
  for (const [root, file] of plugins) {
    const expand = (text) => text.replace(/\$\{\w+\}/, root);
    const manifest = readJson(root, file);
    expect(manifest.version).toBe(version);

    const [{ command, args }] = Object.values<StdioServerParameters>(manifest.mcpServers);
    const assistant = await Assistant.start("Tester", { command: expand(command), args, cwd: root, env });
    const context = await assistant.call("pathrule_get_context", { cwd: folder, paths: ["src/app.ts"] });
    await assistant.close();
    expect(JSON.stringify(context)).toContain("moved to src/auth/session.ts");

    const [hook] = readJson(root, "hooks/hooks.json").hooks.SessionStart[0].hooks;
    const options = { cwd: folder, env, input: JSON.stringify({ hook_event_name: "SessionStart", cwd: folder }) };
    const answer = hook.args
      ? capture(expand(hook.command), hook.args, options)
      : capture("sh", ["-c", expand(hook.command)], options);
    expect(JSON.parse(answer).hookSpecificOutput.hookEventName).toBe("SessionStart");
  }
});
