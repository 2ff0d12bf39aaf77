import type { Client } from "./client";

export const claude: Client = {
  id: "claude",
  name: "Claude Code",
  package: "@anthropic-ai/claude-code",
  version: "2.1.358",
  program: `@anthropic-ai/claude-code-linux-${process.arch}/claude`,
  launch: ({ modelUrl, repository }, prompt) => ({
    args: ["-p", prompt, "--allowedTools", "Read Edit Write Bash Agent mcp__freshet mcp__plugin_freshet_freshet"],
    env: { ANTHROPIC_BASE_URL: modelUrl, ANTHROPIC_API_KEY: "scripted", CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" },
    files: {
      ".claude.json": JSON.stringify({
        hasCompletedOnboarding: true,
        customApiKeyResponses: { approved: ["scripted"] },
        projects: { [repository]: { hasTrustDialogAccepted: true } },
      }),
    },
  }),
  read: (file_path) => ({ name: "Read", input: { file_path } }),
  shell: (command) => ({ name: "Bash", input: { command } }),
  edit: (file_path, old_string, new_string) => ({ name: "Edit", input: { file_path, old_string, new_string } }),
  create: (file_path, content) => ({ name: "Write", input: { file_path, content } }),
  freshet: (tool, input) => ({ name: `mcp__freshet__${tool}`, input }),
  plugin: {
    install: (folder) => [["plugin", "install", "freshet", "--marketplace", folder]],
    command: (name) => `/freshet:${name}`,
    freshet: (tool, input) => ({ name: `mcp__plugin_freshet_freshet__${tool}`, input }),
  },
  searchTools: (query) => ({ name: "ToolSearch", input: { query } }),
  delegate: (prompt) => [
    { name: "Agent", input: { description: "Look", prompt, subagent_type: "Explore", run_in_background: false } },
  ],
};
