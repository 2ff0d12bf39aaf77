import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport, type StdioServerParameters } from "@modelcontextprotocol/sdk/client/stdio.js";

/** The official MCP client, on a server of its own. */
export class Assistant {
  private constructor(
    private readonly client: Client,
    readonly pid: number,
  ) {}

  static async start(name: string, server: StdioServerParameters): Promise<Assistant> {
    const client = new Client({ name, version: "1" });
    const transport = new StdioClientTransport(server);
    await client.connect(transport);
    return new Assistant(client, transport.pid ?? 0);
  }

  /** Returns a tool's text. A refusal throws. */
  async text(name: string, input: Record<string, unknown>): Promise<string> {
    const { content, isError } = await this.client.callTool({ name, arguments: input });
    const text = (content as { text: string }[])[0]?.text ?? "";
    if (isError) throw new Error(text);
    return text;
  }

  async call<Result>(name: string, input: Record<string, unknown>): Promise<Result> {
    return JSON.parse(await this.text(name, input));
  }

  close(): Promise<void> {
    return this.client.close();
  }
}
