const { writeFileSync } = require("node:fs");
const { createServer } = require("node:http");
const { json } = require("node:stream/consumers");
const vscode = require("vscode");

const allTabs = () => vscode.window.tabGroups.all.flatMap((group) => group.tabs);

const actions = {
  async tools() {
    await vscode.commands.executeCommand("workbench.mcp.startServer", "*", { waitForLiveTools: true });
    return vscode.lm.tools.map((tool) => tool.name).filter((name) => name.startsWith("mcp_"));
  },
  async tool(name, input) {
    const result = await vscode.lm.invokeTool(name, { input, toolInvocationToken: undefined });
    return JSON.parse(result.content[0].value);
  },
  activeText: () => vscode.window.activeTextEditor?.document.getText() ?? "",
  activeLine() {
    const editor = vscode.window.activeTextEditor;
    return editor?.document.lineAt(editor.selection.active).text;
  },
  unsavedTabs: () => allTabs().flatMap((tab) => (tab.isDirty ? tab.label : [])),
  setting: (name, value) => vscode.workspace.getConfiguration().update(name, value ?? undefined, true),
  command: async (...args) => void (await vscode.commands.executeCommand(...args)),
  async closeAll() {
    // Closing a tab whose save is still under way would ask whether to save it.
    while (allTabs().some((tab) => tab.isDirty)) {
      await vscode.commands.executeCommand("workbench.action.revertAndCloseActiveEditor");
    }
    await vscode.commands.executeCommand("workbench.action.closeAllEditors");
  },
  activeTab: () => vscode.window.tabGroups.activeTabGroup.activeTab?.label,
  tabs: () => allTabs().map((tab) => tab.label),
  folders: () => vscode.workspace.workspaceFolders?.map((folder) => folder.name) ?? [],
  clipboard: () => vscode.env.clipboard.readText(),
  commands: () => vscode.commands.getCommands(),
  select: (...range) => {
    vscode.window.activeTextEditor.selection = new vscode.Selection(...range);
  },
  open: async (file) => void (await vscode.window.showTextDocument(vscode.Uri.file(file))),
};

exports.activate = (context) => {
  const server = createServer(async (request, response) => {
    const [action, ...args] = await json(request);
    const reply = await Promise.resolve(actions[action](...args)).then(
      (value) => ({ value }),
      (error) => ({ error: String(error) }),
    );
    response.end(JSON.stringify(reply));
  });
  server.listen(0, "127.0.0.1", () => writeFileSync(process.env.DRIVER_PORT_FILE, String(server.address().port)));
  context.subscriptions.push({ dispose: () => server.close() });
};
