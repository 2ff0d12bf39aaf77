import * as vscode from "vscode";
import { ActiveFile } from "./activeFile";
import { ArchiveView } from "./archiveView";
import { registerAssistant } from "./assistant";
import { announceAssistantChanges } from "./assistantChanges";
import { Backend, openFolders } from "./backend";
import { checkCommands } from "./checking";
import { registerCommands, setContext } from "./commands";
import { ConflictReview } from "./conflicts";
import { guardErasableHome } from "./container";
import { deleteCommands } from "./deleting";
import { entryCommands } from "./entries";
import { EntryFiles } from "./entryFiles";
import { ExplorerBadges } from "./explorer";
import { HistoryView } from "./historyView";
import { importCommands } from "./importing";
import { offerToJoin, teamCommands } from "./joining";
import { KnowledgeView } from "./knowledgeView";
import { showMore } from "./liveTree";
import { moveCommands } from "./moving";
import { OriginReview } from "./origins";
import { searchCommands } from "./search";
import { setupCommands } from "./setup";
import { keepTabTitles } from "./tabTitles";
import { Targets } from "./targets";
import { offerToApply, taskCommands } from "./tasks";
import { TasksView } from "./tasksView";
import { showTeamStatus } from "./teamStatus";
import { versionCommands } from "./versions";

let running: Backend | undefined;

export function activate(context: vscode.ExtensionContext): void {
  // The backend runs git, which a folder's own settings can make run anything.
  if (vscode.workspace.isTrusted) start(context);
  else context.subscriptions.push(vscode.workspace.onDidGrantWorkspaceTrust(() => start(context)));
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

function start(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Freshet", { log: true });
  const backend = new Backend(context.extensionPath, log);
  running = backend;
  guardErasableHome(backend, context.workspaceState);
  const targets = new Targets(backend);
  const files = new EntryFiles(backend, context.workspaceState);
  const knowledge = new KnowledgeView(backend);
  const withCommands = [knowledge, new TasksView(backend), new OriginReview(backend, targets), new ActiveFile(backend)];
  const noteFolders = (): void => setContext("hasFolder", openFolders().length > 0);
  noteFolders();
  offerToJoin(backend, context.workspaceState).catch(() => undefined); // the views show the failure

  context.subscriptions.push(
    log,
    files,
    ...withCommands,
    new HistoryView(backend),
    new ArchiveView(backend),
    new ExplorerBadges(backend),
    new ConflictReview(files),
    keepTabTitles(backend, files),
    offerToApply(backend, files),
    announceAssistantChanges(backend),
    registerAssistant(backend),
    showTeamStatus(backend),
    vscode.workspace.onDidChangeWorkspaceFolders(noteFolders),
    ...withCommands.map((feature) => registerCommands(log, feature.commands())),
    registerCommands(log, {
      ...entryCommands(backend, targets),
      ...moveCommands(backend, targets),
      ...deleteCommands(backend, targets),
      ...taskCommands(backend, targets),
      ...versionCommands(backend, targets),
      ...searchCommands(backend),
      ...importCommands(backend),
      ...checkCommands(backend),
      ...setupCommands(backend, context.environmentVariableCollection),
      ...teamCommands(backend),
      showMore,
      reload: async () => backend.announceReload(),
      restart: () => backend.restart(),
      showLog: async () => log.show(),
    }),
  );
}
