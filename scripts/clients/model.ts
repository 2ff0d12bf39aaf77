import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

/** What a model is sent: the conversation so far. */
export interface ModelRequest {
  input: { type?: string; output?: string | { text?: string }[] }[];
}

/** Decides the next output item, from the text of the last tool result. */
export type Turn = (lastResult: string) => object;

/** Serves the Responses API on loopback, playing some turns in order and then saying "Done". */
export async function serveScriptedModel(turns: Turn[]): Promise<{ url: string; requests: ModelRequest[]; close: () => void }> {
  const requests: ModelRequest[] = [];
  const server = createServer(async (request, response) => {
    if (request.method !== "POST" || !request.url?.endsWith("/responses")) return response.writeHead(404).end();
    const body: ModelRequest = JSON.parse(await text(request));
    const id = `turn-${requests.push(body)}`;
    const output = body.input.findLast(({ type }) => type === "function_call_output")?.output ?? "";
    const lastResult = typeof output === "string" ? output : output.map((part) => part.text).join("");
    const turn = turns[requests.length - 1];
    const item = turn
      ? { type: "function_call", call_id: id, ...turn(lastResult) }
      : { type: "message", role: "assistant", content: [{ type: "output_text", text: "Done" }] };
    const events = [
      { type: "response.created", response: { id } },
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id } },
    ];
    response.writeHead(200, { "content-type": "text/event-stream" });
    return response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`, requests, close: () => server.close() };
}
