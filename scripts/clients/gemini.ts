import type { Client } from "./client";

export const gemini: Client = {
  id: "gemini",
  name: "Gemini CLI",
  package: "@google/gemini-cli",
  version: "0.72.0",
  program: ".bin/gemini",
  launch: ({ modelUrl, repository }, prompt) => ({
    args: ["--yolo", "--prompt", prompt],
    env: { GEMINI_API_KEY: "scripted", GOOGLE_GEMINI_BASE_URL: modelUrl },
    files: {
      ".gemini/settings.json": JSON.stringify({
        model: { name: "gemini-2.5-pro" },
        security: { auth: { selectedType: "gemini-api-key" } },
        privacy: { usageStatisticsEnabled: false },
      }),
      ".gemini/trustedFolders.json": JSON.stringify({ [repository]: "TRUST_FOLDER" }),
    },
  }),
  read: (file_path) => ({ name: "read_file", input: { file_path } }),
  shell: (command) => ({ name: "run_shell_command", input: { command } }),
  edit: (file_path, old_string, new_string) => ({
    name: "replace",
    input: { file_path, old_string, new_string, instruction: "Edit" },
  }),
  create: (file_path, content) => ({ name: "write_file", input: { file_path, content } }),
  // It adds this argument to every tool's schema, so a model may send it.
  freshet: (tool, input) => ({ name: `mcp_freshet_${tool}`, input: { ...input, wait_for_previous: true } }),
  plugin: {
    // The flag stands in for the person's yes.
    install: (folder) => [["extensions", "install", `${folder}/gemini`, "--consent"]],
    command: (name) => `/freshet:${name}`,
    freshet: (name, input) => ({ name: `mcp_freshet-extension_${name}`, input }),
  },
  delegate: (prompt) => [{ name: "invoke_agent", input: { agent_name: "generalist", prompt } }],
  startsSubagentsUnseen: true,
  handBack: [{ name: "complete_task", input: { result: { response: "Done" } } }],
};
