import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { pathToFileURL } from "node:url";
import { CancellationToken, createMessageConnection, type MessageConnection } from "vscode-jsonrpc/node";
import type { Methods, Options } from "../../shared/protocol";
import { binaryPath } from "./build";

/** The language server, spoken to as the extension speaks to it. */
export class BackendProcess {
  private constructor(
    readonly process: ChildProcessWithoutNullStreams,
    private readonly connection: MessageConnection,
    private readonly folder: string,
  ) {}

  static async start(folder: string, env: NodeJS.ProcessEnv, options: Options = { watch_files: true }): Promise<BackendProcess> {
    const child = spawn(binaryPath, ["lsp"], { cwd: folder, env });
    const connection = createMessageConnection(child.stdout, child.stdin);
    connection.listen();
    await connection.sendRequest("initialize", {
      capabilities: {},
      initializationOptions: options,
      workspaceFolders: [{ uri: pathToFileURL(folder).href, name: "folder" }],
    });
    await connection.sendNotification("initialized", {});
    return new BackendProcess(child, connection, folder);
  }

  call<Name extends keyof Methods>(
    name: Name,
    params: Methods[Name]["params"],
    token = CancellationToken.None,
  ): Promise<Methods[Name]["result"]> {
    return this.connection.sendRequest(name, { folder: this.folder, ...params }, token);
  }

  async stop(): Promise<void> {
    this.connection.dispose();
    this.process.stdin.end();
    await once(this.process, "exit");
  }
}
