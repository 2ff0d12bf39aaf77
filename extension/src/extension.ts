import * as vscode from "vscode";
import { ArchiveView } from "./archiveView";
import { registerAssistant } from "./assistant";
import { Backend } from "./backend";
import { checkCommands } from "./checking";
import { registerCommands } from "./commands";
import { ConflictReview } from "./conflicts";
import { deleteCommands } from "./deleting";
import { entryCommands } from "./entries";
import { EntryFiles } from "./entryFiles";
import { HistoryView } from "./historyView";
import { importCommands } from "./importing";
import { KnowledgeView } from "./knowledgeView";
import { showMore } from "./liveTree";
import { OriginReview } from "./origins";
import { Targets } from "./targets";
import { taskCommands } from "./tasks";
import { TasksView } from "./tasksView";
import { versionCommands } from "./versions";

let backend: Backend | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Freshet", { log: true });
  const started = new Backend(context.extensionPath, log);
  backend = started;
  const targets = new Targets(started);
  const origins = new OriginReview(started, targets);
  const files = new EntryFiles(started, context.workspaceState);
  const views = [new KnowledgeView(started), new TasksView(started), new HistoryView(started), new ArchiveView(started)];

  context.subscriptions.push(
    log,
    files,
    origins,
    new ConflictReview(files),
    ...views,
    registerAssistant(started),
    registerCommands(log, {
      ...entryCommands(started, targets),
      ...deleteCommands(started, targets),
      ...taskCommands(started, targets),
      ...versionCommands(started, targets),
      ...importCommands(started),
      ...checkCommands(started),
      ...origins.commands(),
      showMore,
      reload: async () => started.announceReload(),
      restart: () => started.restart(),
      showLog: async () => log.show(),
    }),
  );
}

export async function deactivate(): Promise<void> {
  await backend?.stop();
}
