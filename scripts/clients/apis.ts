/** A tool call that the model makes. Codex puts each MCP server's tools in a namespace. */
export interface Call {
  name: string;
  input: object | string;
  namespace?: string;
}

/** The fields that the three APIs have for the conversation so far. */
export interface Body {
  tools?: unknown[];
  messages?: { role: string; content: string | { type: string; text?: string; content?: unknown }[] }[];
  input?: { type?: string; role?: string; content?: unknown; output?: unknown }[];
  contents?: { role: string; parts: { text?: string; functionResponse?: unknown }[] }[];
}

/** One vendor's API, as far as a scripted conversation needs it. */
export interface Api {
  path: RegExp;
  /** What the user and the client have said, without any tool's result. */
  prompts(body: Body): unknown[];
  results(body: Body): unknown[];
  /** The server-sent events of a reply. With no call, the model says that it is done. */
  reply(id: string, call: Call | undefined): object[];
}

function userBlocks({ messages = [] }: Body): { type: string; text?: string; content?: unknown }[] {
  const contents = messages.filter(({ role }) => role === "user").map(({ content }) => content);
  return contents.flatMap((content) => (typeof content === "string" ? [{ type: "text", text: content }] : content));
}

const anthropic: Api = {
  path: /\/messages(\?|$)/,
  prompts: (body) => userBlocks(body).map(({ text }) => text),
  results: (body) => userBlocks(body).flatMap(({ type, content }) => (type === "tool_result" ? [content] : [])),
  reply(id, call) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const block = call ? { type: "tool_use", id: `toolu_${id}`, name: call.name, input: {} } : { type: "text", text: "" };
    const delta = call
      ? { type: "input_json_delta", partial_json: JSON.stringify(call.input) }
      : { type: "text_delta", text: "Done" };
    return [
      {
        type: "message_start",
        message: { id: `msg_${id}`, type: "message", role: "assistant", model: "scripted", content: [], usage },
      },
      { type: "content_block_start", index: 0, content_block: block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ];
  },
};

function openAiItem(id: string, call: Call | undefined): object {
  if (!call) return { type: "message", role: "assistant", content: [{ type: "output_text", text: "Done" }] };
  const { name, namespace, input } = call;
  if (typeof input === "string") return { type: "custom_tool_call", call_id: id, name, input };
  return { type: "function_call", call_id: id, name, namespace, arguments: JSON.stringify(input) };
}

const openAi: Api = {
  path: /\/responses$/,
  prompts: ({ input = [] }) => input.filter(({ role }) => role === "user").map(({ content }) => content),
  results: ({ input = [] }) => input.filter(({ type }) => type?.endsWith("call_output")).map(({ output }) => output),
  reply: (id, call) => [
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", item: openAiItem(id, call) },
    { type: "response.completed", response: { id } },
  ],
};

const userParts = ({ contents = [] }: Body) => contents.filter(({ role }) => role === "user").flatMap(({ parts }) => parts);

const google: Api = {
  path: /:streamGenerateContent/,
  prompts: (body) => userParts(body).map(({ text }) => text),
  results: (body) => userParts(body).flatMap(({ functionResponse }) => functionResponse ?? []),
  reply(_id, call) {
    const part = call ? { functionCall: { name: call.name, args: call.input } } : { text: "Done" };
    return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
  },
};

export const apis = [anthropic, openAi, google];
