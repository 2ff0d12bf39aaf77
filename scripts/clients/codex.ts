import type { Client } from "./client";

const patch = (...lines: string[]) => ({
  name: "apply_patch",
  input: ["*** Begin Patch", ...lines, "*** End Patch\n"].join("\n"),
});

export const codex: Client = {
  id: "codex",
  name: "Codex",
  package: "@openai/codex",
  version: "0.177.3",
  program: ".bin/codex",
  launch: ({ modelUrl, repository }, prompt) => ({
    // These stand in for the person, who approves each tool call and trusts the hooks once in /hooks.
    args: ["exec", "--dangerously-bypass-approvals-and-sandbox", "--dangerously-bypass-hook-trust", prompt],
    files: {
      ".codex/config.toml": [
        'model = "gpt-5.5"',
        'model_provider = "scripted"',
        `projects.${JSON.stringify(repository)}.trust_level = "trusted"`,
        "[model_providers.scripted]",
        'name = "Scripted"',
        `base_url = "${modelUrl}/v1"`,
        'wire_api = "responses"\n',
      ].join("\n"),
    },
  }),
  read: (file) => codex.shell(`cat '${file}'`),
  shell: (cmd) => ({ name: "exec_command", input: { cmd } }),
  edit: (file, line, replacement) => patch(`*** Update File: ${file}`, "@@", `-${line}`, `+${replacement}`),
  create: (file, content) => patch(`*** Add File: ${file}`, `+${content}`),
  freshet: (name, input) => ({ namespace: "mcp__freshet", name, input }),
  plugin: {
    install: (folder) => [
      ["plugin", "marketplace", "add", folder],
      ["plugin", "add", "freshet@freshet"],
    ],
    command: (name) => `$freshet:${name}`,
  },
  delegate: (message) => [
    { namespace: "multi_agent_v1", name: "spawn_agent", input: { message } },
    (started) => ({ namespace: "multi_agent_v1", name: "wait_agent", input: { targets: [JSON.parse(started).agent_id] } }),
  ],
};
