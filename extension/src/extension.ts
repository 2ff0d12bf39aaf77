import * as vscode from "vscode";
import { AttentionView } from "./attention/attentionView";
import { statusCommands } from "./attention/status";
import { Backend, openFolders } from "./backend/backend";
import { announceAssistantChanges } from "./entries/assistantChanges";
import { resumeAutoSave } from "./entries/autoSave";
import { ConflictReview } from "./entries/conflicts";
import { closePurgedTabs, deleteCommands } from "./entries/deleting";
import { Deletions } from "./entries/deletions";
import { NewKnowledgeDestination } from "./entries/destinations";
import { entryCommands } from "./entries/entries";
import { EntryFiles } from "./entries/entryFiles";
import { moveCommands } from "./entries/moving";
import { ownerCommands } from "./entries/owners";
import { passageCommands } from "./entries/passages";
import { searchCommands } from "./entries/search";
import { keepTabTitles } from "./entries/tabTitles";
import { Targets } from "./entries/targets";
import { versionCommands } from "./entries/versions";
import { answerCommands, reportDismissal } from "./findings/answers";
import { FixAll } from "./findings/fixAll";
import { PossibleFindings } from "./findings/possible";
import { AnsweredReviews } from "./findings/reviews";
import { registerAssistant } from "./setup/assistant";
import { guardErasableHome } from "./setup/container";
import { offerToJoin, teamCommands } from "./setup/joining";
import { setupCommands } from "./setup/setup";
import { auditCommands } from "./statements/auditing";
import { CitedChangesDiff } from "./statements/citedChanges";
import { CitingLens } from "./statements/citingLens";
import { checkCommands } from "./tasks/checking";
import { reloadWhenClaimsEnd } from "./tasks/leases";
import { offerToApply, taskCommands } from "./tasks/tasks";
import { registerCommands, setContext } from "./ui/commands";
import { ActiveFile } from "./views/activeFile";
import { ArchiveView } from "./views/archiveView";
import { ExplorerBadges } from "./views/explorer";
import { HistoryView } from "./views/historyView";
import { keyCommands } from "./views/keys";
import { KnowledgeView } from "./views/knowledgeView";
import { showMore } from "./views/liveTree";
import { MentionsLens } from "./views/mentions";
import { showTeamStatus } from "./views/teamStatus";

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
  const destination = new NewKnowledgeDestination(backend, context.workspaceState);
  const knowledge = new KnowledgeView(backend);
  const answered = new AnsweredReviews(context.workspaceState);
  const withCommands = [
    new FixAll(backend),
    new ConflictReview(files),
    knowledge,
    new AttentionView(backend, new PossibleFindings(backend, answered)),
    new ActiveFile(backend),
    new MentionsLens(backend),
    new CitingLens(backend),
    new CitedChangesDiff(backend),
  ];
  const noteFolders = (): void => setContext("hasFolder", openFolders().length > 0);
  noteFolders();
  offerToJoin(backend, context.workspaceState).catch(() => undefined); // the views show the failure

  context.subscriptions.push(
    log,
    files,
    ...withCommands,
    new HistoryView(backend),
    new ArchiveView(backend),
    backend.onDidDismiss(({ folder, dismissal }) => reportDismissal(backend, folder, dismissal)),
    new ExplorerBadges(backend),
    closePurgedTabs(backend),
    reloadWhenClaimsEnd(backend),
    resumeAutoSave(files),
    keepTabTitles(backend, files),
    offerToApply(backend, files),
    announceAssistantChanges(backend),
    registerAssistant(backend),
    showTeamStatus(backend),
    vscode.workspace.onDidChangeWorkspaceFolders(noteFolders),
    ...withCommands.map((feature) => registerCommands(log, feature.commands())),
    registerCommands(log, {
      ...entryCommands(backend, targets, destination),
      ...destination.commands(),
      ...moveCommands(backend, targets),
      ...ownerCommands(backend, targets),
      ...deleteCommands(backend, targets, new Deletions(backend, context.workspaceState)),
      ...taskCommands(backend, targets),
      ...versionCommands(backend, targets),
      ...searchCommands(backend),
      ...checkCommands(backend),
      ...answerCommands(backend, answered),
      ...statusCommands(backend),
      ...auditCommands(backend),
      ...passageCommands(backend),
      ...setupCommands(backend, context.environmentVariableCollection),
      ...teamCommands(backend),
      ...keyCommands,
      showMore,
      reload: async () => backend.announceReload(),
      restart: () => backend.restart(),
      showLog: async () => log.show(),
    }),
  );
}
