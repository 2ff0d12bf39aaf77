import type { Client } from "./client";

export const opencode: Client = {
  id: "opencode",
  name: "OpenCode",
  package: "opencode-ai",
  version: "1.19.5",
  program: `opencode-linux-${process.arch}/bin/opencode`,
  launch: ({ modelUrl }, prompt) => ({
    args: ["run", prompt],
    // Once it has a plugin it tries to fetch its plugin types from npm, and with no network would retry for a minute.
    env: { OPENCODE_DISABLE_MODELS_FETCH: "1", OPENCODE_DISABLE_AUTOUPDATE: "1", npm_config_offline: "true" },
    files: {
      ".config/opencode/opencode.json": JSON.stringify({
        model: "anthropic/claude-sonnet-4-5",
        provider: { anthropic: { options: { baseURL: `${modelUrl}/v1`, apiKey: "scripted" } } },
      }),
    },
  }),
  read: (filePath) => ({ name: "read", input: { filePath } }),
  shell: (command) => ({ name: "bash", input: { command, description: "Look" } }),
  edit: (filePath, oldString, newString) => ({ name: "edit", input: { filePath, oldString, newString } }),
  create: (filePath, content) => ({ name: "write", input: { filePath, content } }),
  freshet: (tool, input) => ({ name: `freshet_${tool}`, input }),
  delegate: (prompt) => [{ name: "task", input: { description: "Look", subagent_type: "explore", prompt } }],
};
