import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { type Api, apis, type Body, type Call } from "./apis";

/** A tool call, or how to make one from the text of the last tool's result. */
export type Turn = Call | ((lastResult: string) => Call | undefined);

/** Answers in words, so the turns after it are played only if a hook keeps the client going. */
export const endTurn: Turn = () => undefined;

/** Every string in a JSON value. */
function textOf(value: unknown): string {
  if (typeof value === "string") return value;
  return typeof value === "object" && value !== null ? Object.values(value).map(textOf).join("\n") : "";
}

/** Reads a Freshet tool's result, around which clients put words of their own. */
export function parseResult<Result>(result: string): Result {
  const line = result.slice(result.indexOf('{"ok"')).split("\n")[0] ?? "";
  return JSON.parse(line.slice(0, line.lastIndexOf("}") + 1));
}

/** The turns that the model plays for one prompt, and what it was sent meanwhile. */
export class Conversation {
  readonly requests: Body[] = [];
  /** The result of each turn's call. */
  readonly results: string[] = [];

  constructor(
    readonly prompt: string,
    private readonly turns: Turn[],
  ) {}

  /** All the text of the latest request. */
  get latest(): string {
    return textOf(this.requests.at(-1));
  }

  /** How often a phrase stood in each request. The first is from before any call, and each holds the conversation so far. */
  counts(phrase: string): number[] {
    return this.requests.map((request) => textOf(request).split(phrase).length - 1);
  }

  next(api: Api, body: Body): Call | undefined {
    const turn = this.turns[this.requests.length];
    if (this.requests.length > 0) this.results.push(textOf(api.results(body).at(-1)));
    this.requests.push(body);
    return typeof turn === "function" ? turn(this.results.at(-1) ?? "") : turn;
  }
}

/** A model on loopback that plays scripts. It proves how a client is wired, and nothing about what a real model would do. */
export class ScriptedModel {
  private readonly conversations: Conversation[] = [];
  private readonly server = createServer((request, response) => {
    this.answer(request, response).catch((error: unknown) => response.writeHead(400).end(String(error)));
  });
  private replies = 0;

  async start(): Promise<void> {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
  }

  get url(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  /** Adds a script. It is played to whoever is given its prompt, be that a client or a subagent. */
  script(turns: Turn[], words = "Carry on"): Conversation {
    return this.scriptFor(`${words} (script ${this.conversations.length + 1})`, turns);
  }

  /** Adds a script for a prompt that somebody else has worded. */
  scriptFor(prompt: string, turns: Turn[]): Conversation {
    const conversation = new Conversation(prompt, turns);
    this.conversations.push(conversation);
    return conversation;
  }

  stop(): void {
    this.server.closeAllConnections();
    this.server.close();
  }

  /** A subagent may be shown its parent's prompt before its own. */
  private lastPrompted(said: string): Conversation | undefined {
    const prompted = this.conversations.filter(({ prompt }) => said.includes(prompt));
    return prompted.sort((a, b) => said.lastIndexOf(a.prompt) - said.lastIndexOf(b.prompt)).at(-1);
  }

  private async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const sent = await text(request);
    const api = apis.find(({ path }) => path.test(request.url ?? ""));
    if (!api) {
      // Some clients ask for a count of tokens, and take any.
      response.writeHead(/count_?tokens/i.test(request.url ?? "") ? 200 : 404, { "content-type": "application/json" });
      response.end(JSON.stringify({ input_tokens: 1, totalTokens: 1 }));
      return;
    }
    const body: Body = JSON.parse(sent);
    // A request with no tools is the client's own, such as for a title.
    const conversation = body.tools?.length ? this.lastPrompted(textOf(api.prompts(body))) : undefined;
    const events = api.reply(`turn${++this.replies}`, conversation?.next(api, body));
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(
      events.map((event) => `${"type" in event ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`).join(""),
    );
  }
}
