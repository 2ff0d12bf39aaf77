import * as vscode from "vscode";
import { type Backend, openFolders } from "../backend/backend";
import { type CursorMcp, chatCommand, type EditorApi, type McpLaunch, mcpLaunches, mcpSupport } from "../backend/host";
import { offer } from "../ui/commands";

const { t } = vscode.l10n;

/** Gives the editor's assistant Freshet's tools: a server for each folder, with no configuration. */
export function registerAssistant(backend: Backend): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  const launches = async (): Promise<McpLaunch[]> =>
    mcpLaunches((await backend.binary()).path, openFolders(), process.env.FRESHET_HOME);
  const api: EditorApi = vscode;
  const register = {
    vscode: () =>
      vscode.lm.registerMcpServerDefinitionProvider("freshet", {
        onDidChangeMcpServerDefinitions: changed.event,
        provideMcpServerDefinitions: async () => {
          const { version } = await backend.binary();
          return (await launches()).map(
            ({ name, command, args, env }) => new vscode.McpStdioServerDefinition(name, command, args, env, version),
          );
        },
      }),
    cursor: () => registerWithCursor(api.cursor?.mcp as CursorMcp, launches, changed.event),
    // Such an editor reads a settings file instead, which Connect Assistants writes.
    none: () => vscode.Disposable.from(),
  }[mcpSupport(api)];
  return vscode.Disposable.from(
    changed,
    vscode.workspace.onDidChangeWorkspaceFolders(() => changed.fire()),
    backend.onDidRestart(() => changed.fire()),
    register(),
  );
}

function registerWithCursor(
  mcp: CursorMcp,
  launches: () => Promise<McpLaunch[]>,
  changed: vscode.Event<void>,
): vscode.Disposable {
  let registered: McpLaunch[] = [];
  const replaceWith = (servers: McpLaunch[]): void => {
    for (const { name } of registered) mcp.unregisterServer(name);
    for (const { name, ...server } of servers) mcp.registerServer({ name, server });
    registered = servers;
  };
  const update = (): void => void launches().then(replaceWith, () => replaceWith([]));
  update();
  return vscode.Disposable.from(changed(update), { dispose: () => replaceWith([]) });
}

/** Puts a prompt in the chat for the person to send, or on the clipboard where there is no chat. */
export async function askAssistant(prompt: string): Promise<void> {
  const chatIsOff = vscode.workspace.getConfiguration("chat").get("disableAIFeatures", false);
  const openChat = chatCommand(await vscode.commands.getCommands(), chatIsOff);
  if (openChat) {
    await vscode.commands.executeCommand(openChat, { query: prompt, mode: "agent", isPartialQuery: true });
    return;
  }
  await vscode.env.clipboard.writeText(prompt);
  offer(t("The prompt is on your clipboard. Paste it into your assistant."));
}
