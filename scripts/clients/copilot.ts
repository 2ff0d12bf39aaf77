import type { Client } from "./client";

export const copilot: Client = {
  id: "copilot",
  name: "Copilot CLI",
  package: "@github/copilot",
  version: "1.0.102",
  program: `@github/copilot-linux-${process.arch}/copilot`,
  launch: ({ modelUrl }, prompt) => ({
    args: ["--prompt", prompt, "--allow-all-tools"],
    env: {
      COPILOT_OFFLINE: "true",
      COPILOT_ALLOW_ALL: "true",
      COPILOT_MODEL: "claude-sonnet-4.5",
      COPILOT_PROVIDER_TYPE: "anthropic",
      COPILOT_PROVIDER_BASE_URL: modelUrl,
      COPILOT_PROVIDER_API_KEY: "scripted",
    },
  }),
  read: (path) => ({ name: "view", input: { path } }),
  shell: (command) => ({ name: "bash", input: { command, description: "Look" } }),
  edit: (path, old_str, new_str) => ({ name: "edit", input: { path, old_str, new_str } }),
  create: (path, file_text) => ({ name: "create", input: { path, file_text } }),
  freshet: (tool, input) => ({ name: `freshet-${tool}`, input }),
  delegate: (prompt) => [
    { name: "task", input: { name: "look", description: "Look", agent_type: "explore", mode: "sync", prompt } },
  ],
};
