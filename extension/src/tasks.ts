import * as vscode from "vscode";
import type { Refresh, TaskKind } from "../../shared/protocol";
import { askAssistant } from "./assistant";
import { type Backend, codeOf } from "./backend";
import { type Commands, confirm, offer } from "./commands";
import { openEntry } from "./entries";
import { describeTask, taskKindNames } from "./labels";
import { chooseFolder, type Targets } from "./targets";
import { inert, oneLine } from "./text";

const { t } = vscode.l10n;
const maxRemarkLength = 1000;

export function taskCommands(backend: Backend, targets: Targets): Commands {
  const onTask =
    (act: (folder: string, task: Refresh) => Promise<void>) =>
    async (target: unknown): Promise<void> => {
      const found = await targets.task(target);
      if (found) await act(found.folder, found.task);
    };

  return {
    flagEntry: async (target) => {
      const ref = await targets.entry(target);
      if (ref) await flag(backend, ref.folder, ref.id);
    },
    showTask: onTask(async (folder, task) => {
      await openEntry(backend, { folder, id: task.subject_id });
      await vscode.window.showInformationMessage(oneLine(task.subject_title), { modal: true, detail: inert(describeTask(task)) });
    }),
    repairWithAssistant: onTask(async (folder, { refresh_id }) => {
      await askAssistant((await backend.call(folder, "repairPrompt", { refresh_id })).prompt);
    }),
    repairAll: async () => {
      const folder = await chooseFolder();
      if (folder) await askAssistant((await backend.call(folder, "repairPrompt", {})).prompt);
    },
    markApplied: onTask((folder, task) => resolve(backend, folder, task, "applied", "")),
    rejectTask: onTask(async (folder, task) => {
      const note = await askRemark(
        t("Reject Task"),
        t("Why is the entry still true? Optional: it is shown to whoever works on it next."),
        false,
      );
      if (note !== undefined) await resolve(backend, folder, task, "rejected", note);
    }),
  };
}

function askRemark(title: string, prompt: string, isRequired: boolean): Thenable<string | undefined> {
  const validateInput = (value: string): string | undefined => {
    if (isRequired && !value.trim()) return t("This cannot be empty.");
    return [...value].length > maxRemarkLength ? t("Use at most {0} characters.", maxRemarkLength) : undefined;
  };
  return vscode.window.showInputBox({ title, prompt, validateInput, ignoreFocusOut: true });
}

async function flag(backend: Backend, folder: string, id: string): Promise<void> {
  const title = t("Flag Entry as Stale");
  const kinds = Object.entries(taskKindNames()).map(([value, label]) => ({ label, value: value as TaskKind }));
  const kind = await vscode.window.showQuickPick(kinds, { title, placeHolder: t("What is wrong with it?") });
  const reason = kind && (await askRemark(title, t("Say what looks wrong, in plain words and with no code."), true));
  if (kind && reason) await backend.call(folder, "flag", { subject_id: id, kind: kind.value, reason });
}

async function resolve(
  backend: Backend,
  folder: string,
  task: Refresh,
  status: "applied" | "rejected",
  note: string,
): Promise<void> {
  const params = { refresh_id: task.refresh_id, status, note };
  const resolved = await backend.call(folder, "resolveRefresh", params).catch(async (error: unknown) => {
    if (codeOf(error) !== "claimed") throw error;
    const { claimed_by } = await backend.call(folder, "getRefresh", { refresh_id: task.refresh_id });
    if (!claimed_by) return backend.call(folder, "resolveRefresh", { ...params, force: true }); // nobody holds it now
    const question = t("{0} is working on this task. Close it anyway?", oneLine(claimed_by));
    const takeOver = await confirm(question, t("Their repair will be refused."), t("Take Over"));
    return takeOver ? backend.call(folder, "resolveRefresh", { ...params, force: true }) : undefined;
  });
  if (resolved?.follow_up_refresh_id) offer(t("A report came in after you claimed the task, and is now a new task."));
}
