import * as vscode from "vscode";
import { inert, messageOf } from "./text";

/** A command takes what it was invoked on, and for a multiple selection all of it. From the palette it gets neither. */
export type Command = (target?: unknown, selection?: unknown) => Promise<void>;
export type Commands = Record<string, Command>;

/** A toast's buttons, by their labels. */
type Actions = Record<string, () => PromiseLike<unknown>>;

/** The target of a command that was invoked on a row while VS Code was replacing it, and so could not say which. */
export const lostRow = Symbol("lost row");

/** The target of a command that only a row has. */
export function chosenRow<Chosen>(target: unknown): Chosen {
  if (!target || target === lostRow) {
    throw new Error(vscode.l10n.t("No row has the focus, or the view was reloading, so nothing was done. Try again."));
  }
  return target as Chosen;
}

/** Registers `freshet.*` commands. A failure becomes a toast with the backend's own advice. */
export function registerCommands(log: vscode.LogOutputChannel, commands: Commands): vscode.Disposable {
  return vscode.Disposable.from(
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`freshet.${name}`, (...args: unknown[]) =>
        run(args.length > 0 ? (args[0] ?? lostRow) : undefined, args[1]).catch((error: unknown) => {
          if (error instanceof vscode.CancellationError) return;
          log.error(`${name}: ${messageOf(error)}`);
          showFailure(error);
        }),
      ),
    ),
  );
}

export function showFailure(error: unknown): void {
  void vscode.window.showErrorMessage(inert(messageOf(error)));
}

/** Shows a toast with actions. It does not wait: a toast may stand unanswered for good. */
export function offer(message: string, actions: Actions = {}, closed?: () => void): void {
  Promise.resolve(vscode.window.showInformationMessage(inert(message), ...Object.keys(actions)))
    .finally(closed)
    .then((choice) => (choice === undefined ? undefined : actions[choice]?.()))
    .catch(showFailure);
}

const standingReports = new Set<string>();

/** `offer` for the report of a change. VS Code lets a toast replace one with the same words, and its Undo too, so repeats are numbered. */
export function offerToTakeBack(report: string, actions: Actions): void {
  let message = report;
  for (let count = 2; standingReports.has(message); count++) message = `${report} (${count})`;
  standingReports.add(message);
  offer(message, actions, () => standingReports.delete(message));
}

/** Progress starts in the status bar. A toast for quick work would flicker, and VS Code drops the fourth toast in a row. */
export async function withProgress<T>(title: string, work: Promise<T>): Promise<T> {
  const show = (location: vscode.ProgressLocation): Thenable<T> => vscode.window.withProgress({ location, title }, () => work);
  const toast = setTimeout(() => show(vscode.ProgressLocation.Notification).then(undefined, () => undefined), 800);
  try {
    return await show(vscode.ProgressLocation.Window);
  } finally {
    clearTimeout(toast);
  }
}

/** Sets a key that `when` clauses in package.json read. */
export function setContext(key: string, value: unknown): void {
  void vscode.commands.executeCommand("setContext", `freshet.${key}`, value);
}

export function isOn(setting: string): boolean {
  return vscode.workspace.getConfiguration("freshet").get(setting, false);
}

/** Asks before something that a toast could not take back. */
export async function confirm(question: string, detail: string, action: string): Promise<boolean> {
  return (await vscode.window.showWarningMessage(inert(question), { modal: true, detail: inert(detail) }, action)) === action;
}
