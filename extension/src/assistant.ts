import * as vscode from "vscode";
import type { Backend } from "./backend";
import { offer } from "./commands";

const openChat = "workbench.action.chat.open";

/** Gives the editor's assistant Freshet's tools: a server for each folder, with no configuration. */
export function registerAssistant(backend: Backend): vscode.Disposable {
  // Forks of VS Code may lack this API, whatever version they claim.
  if (typeof vscode.lm?.registerMcpServerDefinitionProvider !== "function") return vscode.Disposable.from();
  const changed = new vscode.EventEmitter<void>();
  return vscode.Disposable.from(
    changed,
    vscode.workspace.onDidChangeWorkspaceFolders(() => changed.fire()),
    backend.onDidRestart(() => changed.fire()),
    vscode.lm.registerMcpServerDefinitionProvider("freshet", {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions: async () => {
        const binary = await backend.binary();
        const folders = vscode.workspace.workspaceFolders ?? [];
        // The editor may start servers with another environment than the extension's.
        const env: Record<string, string> = process.env.FRESHET_HOME ? { FRESHET_HOME: process.env.FRESHET_HOME } : {};
        return folders.map((folder) => {
          const label = folders.length === 1 ? "freshet" : `freshet ${folder.name}`;
          return new vscode.McpStdioServerDefinition(label, binary.path, ["mcp", "-C", folder.uri.fsPath], env, binary.version);
        });
      },
    }),
  );
}

/** Puts a prompt in the chat for the person to send, or on the clipboard where there is no chat. */
export async function askAssistant(prompt: string): Promise<void> {
  const chatIsOff = vscode.workspace.getConfiguration("chat").get("disableAIFeatures", false);
  if (!chatIsOff && (await vscode.commands.getCommands()).includes(openChat)) {
    await vscode.commands.executeCommand(openChat, { query: prompt, mode: "agent", isPartialQuery: true });
    return;
  }
  await vscode.env.clipboard.writeText(prompt);
  offer(vscode.l10n.t("The repair prompt is on your clipboard. Paste it into your assistant."));
}
