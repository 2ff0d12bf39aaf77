import { execFile } from "node:child_process";

// Passes OpenCode's events to `freshet hook`. If that is missing, slow or silent, nothing happens.
export const Freshet = async ({ directory }) => {
  const hook = (hook_event_name, session_id, fields) =>
    new Promise((resolve, reject) => {
      const options = { env: { ...process.env, ...environment }, timeout: 5000, windowsHide: true };
      const child = execFile(program, ["hook"], options, (error, output) => (error ? reject(error) : resolve(output)));
      child.stdin.on("error", reject);
      child.stdin.end(JSON.stringify({ client: "opencode", hook_event_name, session_id, cwd: directory, ...fields }));
    })
      .then((output) => JSON.parse(output).hookSpecificOutput ?? {})
      .catch(() => ({}));

  return {
    "chat.message": async ({ sessionID }, { message, parts }) => {
      const prompt = parts.map((part) => (part.synthetic ? "" : (part.text ?? part.source?.path))).join("\n");
      const { additionalContext: text } = parts.length ? await hook("UserPromptSubmit", sessionID, { prompt }) : {};
      // Parts are kept in the order of their ids.
      if (text) parts.push({ id: `${parts.at(-1).id}f`, sessionID, messageID: message.id, type: "text", synthetic: true, text });
    },
    "tool.execute.before": async ({ sessionID, tool }, { args }) => {
      if (!/edit|write|patch/.test(tool)) return;
      const answer = await hook("PreToolUse", sessionID, { tool_name: tool, tool_input: args });
      if (answer.permissionDecision) throw new Error(answer.permissionDecisionReason);
    },
    "tool.execute.after": async ({ sessionID, tool, args }, result) => {
      // An MCP tool's result has no output to add to.
      if (typeof result?.output !== "string") return;
      const { additionalContext } = await hook("PostToolUse", sessionID, { tool_name: tool, tool_input: args });
      if (additionalContext) result.output += `\n\n${additionalContext}`;
    },
    event: async ({ event }) => {
      if (event.type === "session.compacted") await hook("PostCompact", event.properties.sessionID, {});
    },
  };
};
