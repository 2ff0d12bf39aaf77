import * as vscode from "vscode";
import type { Code, TeamStatus } from "../../../shared/protocol";
import { type Backend, openFolders } from "../backend/backend";
import { leadFolders } from "../backend/folders";
import { setContext } from "../ui/commands";
import { Latest } from "../ui/latest";
import { oneLine } from "../ui/text";

const { t } = vscode.l10n;

/** Says in the status bar which teams' workspaces the window is on, and when one cannot be reached. */
export function showTeamStatus(backend: Backend): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("freshet.team", vscode.StatusBarAlignment.Left);
  item.name = t("Freshet team");

  const updates = new Latest();
  const update = async (): Promise<void> => {
    const isLatest = updates.begin();
    const statuses = (await leadFolders(backend)).map(async (folder) => ({
      ...(await backend.call(folder, "teamStatus", {}).catch(() => undefined)), // the views show the failure
      problem: backend.problems.get(folder),
    }));
    const teams = (await Promise.all(statuses)).filter(({ url }) => url);
    if (!isLatest()) return;
    setContext("inTeam", teams.length > 0);
    if (teams.length === 0) return item.hide();
    const problem = teams.find((team) => team.problem)?.problem;
    const names = oneLine(teams.map(({ name }) => name).join(", "), 40);
    const queued = teams.reduce((sum, team) => sum + (team.queued_flags ?? 0), 0);
    const label = labelOf(names, problem, queued);
    item.text = `$(${problem ? "debug-disconnect" : "organization"}) ${label}`;
    item.tooltip = teams.map(tooltipOf).join("\n");
    item.accessibilityInformation = { label: `${item.name}, ${label}` };
    item.backgroundColor = problem ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;
    item.command = problem === "auth_required" ? "freshet.joinTeam" : "freshet.openConsole";
    item.show();
  };
  void update();
  return vscode.Disposable.from(
    item,
    backend.onDidChange(({ incomplete }) => incomplete && update()),
  );
}

function labelOf(names: string, problem: Code | undefined, queued: number): string {
  if (!problem) return names;
  if (problem === "auth_required") return t("{0}: signed out", names);
  return queued > 0 ? t("{0}: offline, {1} queued", names, queued) : t("{0}: offline", names);
}

function tooltipOf({ url, email, copied_at, problem }: Partial<TeamStatus> & { problem: Code | undefined }): string {
  const who = `Freshet: ${url} ${email ?? ""}`;
  if (problem !== "offline" || !copied_at) return who;
  const asOf = new Date(copied_at).toLocaleString(vscode.env.language);
  return `${who}\n${t("Showing this machine's copy, as of {0}. Flags are sent when the server is back.", asOf)}`;
}

/** What a view says beside its name, while its rows are from this machine's copy. */
export function offlineNote(backend: Backend): string {
  return openFolders().some((folder) => backend.problems.get(folder) === "offline") ? t("offline") : "";
}
