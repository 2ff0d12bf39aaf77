import * as vscode from "vscode";
import type { Refresh, TaskKind } from "../../../shared/protocol";
import { type Backend, codeOf } from "../backend/backend";
import { openEntry } from "../entries/entries";
import type { EntryFiles } from "../entries/entryFiles";
import { chooseFolder, openTaskId, type Targets } from "../entries/targets";
import { askAssistant } from "../setup/assistant";
import { type Commands, confirm, offer } from "../ui/commands";
import { describeTask, named, taskKindNames } from "../ui/labels";
import { askRemark } from "../ui/prompts";
import { inert, oneLine } from "../ui/text";

const { t } = vscode.l10n;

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
    takeOver: onTask(async (folder, task) => {
      await takeOver(backend, folder, task);
      await openEntry(backend, { folder, id: task.subject_id });
    }),
    releaseTask: onTask((folder, task) => resolve(backend, folder, task, "pending", "")),
    repairWithAssistant: onTask(async (folder, task) => {
      const { refresh_id } = task;
      // The assistant could not claim a task that is held.
      if (task.status === "in_progress") await resolve(backend, folder, task, "pending", "");
      await askAssistant((await backend.call(folder, "repairPrompt", { refresh_id })).prompt);
    }),
    repairAll: async () => {
      const folder = await chooseFolder();
      if (folder) await askAssistant((await backend.call(folder, "repairPrompt", {})).prompt);
    },
    markApplied: onTask((folder, task) => resolve(backend, folder, task, "applied", "")),
    reopenTask: onTask(async (folder, { refresh_id }) => {
      await backend.call(folder, "reopenRefresh", { refresh_id });
    }),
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
  status: "applied" | "rejected" | "pending",
  note: string,
): Promise<void> {
  const params = { refresh_id: task.refresh_id, status, note };
  const resolved = await backend.call(folder, "resolveRefresh", params).catch(async (error: unknown) => {
    if (codeOf(error) !== "claimed") throw error;
    await takeOver(backend, folder, await backend.call(folder, "getRefresh", { refresh_id: task.refresh_id }));
    return backend.call(folder, "resolveRefresh", params);
  });
  if (resolved.follow_up_refresh_id) offer(t("A report came in after you claimed the task, and is now a new task."));
}

/** Claims a task for the person. If somebody holds it, that takes a confirmation. */
async function takeOver(backend: Backend, folder: string, { refresh_id, claimed_by }: Refresh): Promise<void> {
  const question = t("{0} is working on this task. Take it over?", oneLine(claimed_by));
  if (claimed_by && !(await confirm(question, t("Their repair will be refused."), t("Take Over")))) {
    throw new vscode.CancellationError();
  }
  await backend.call(folder, "claimRefresh", { refresh_id, force: claimed_by !== "" });
}

/** After a flagged entry is saved, offers to close its task. Auto Save saves often, so each task is offered once. */
export function offerToApply(backend: Backend, files: EntryFiles): vscode.Disposable {
  const offered = new Set<string>();
  return files.onDidSave(({ folder, entry }) => {
    const refresh_id = openTaskId(entry);
    if (!refresh_id || offered.has(refresh_id)) return;
    offered.add(refresh_id);
    offer(t("{0} is flagged. Does your edit repair it?", named([entry])), {
      [t("Mark Applied")]: async () =>
        resolve(backend, folder, await backend.call(folder, "getRefresh", { refresh_id }), "applied", ""),
    });
  });
}
