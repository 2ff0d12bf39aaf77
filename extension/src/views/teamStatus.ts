import * as vscode from "vscode";
import type { Backend } from "../backend/backend";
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
    const isSignedOut = problem === "auth_required";
    const label = !problem ? names : isSignedOut ? t("{0}: signed out", names) : t("{0}: offline", names);
    item.text = `$(${problem ? "debug-disconnect" : "organization"}) ${label}`;
    item.tooltip = teams.map(({ url, email }) => `Freshet: ${url} ${email ?? ""}`).join("\n");
    item.accessibilityInformation = { label: `${item.name}, ${label}` };
    item.backgroundColor = problem ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;
    item.command = isSignedOut ? "freshet.joinTeam" : "freshet.openConsole";
    item.show();
  };
  void update();
  return vscode.Disposable.from(
    item,
    backend.onDidChange(({ incomplete }) => incomplete && update()),
  );
}
