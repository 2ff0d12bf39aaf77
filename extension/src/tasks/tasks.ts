import * as vscode from "vscode";
import type { Flagged, FlagParams, Refresh, TaskKind } from "../../../shared/protocol";
import { type Backend, codeOf } from "../backend/backend";
import { isAsBackendLeftIt } from "../backend/saving";
import type { EntryFiles } from "../entries/entryFiles";
import { openTask } from "../entries/opening";
import { chooseFolder, mostChoices, type Targets } from "../entries/targets";
import { folderFor } from "../sections/cursor";
import { openTaskId } from "../sections/subjects";
import { outlineOf } from "../sections/tabs";
import { askAssistant } from "../setup/assistant";
import { type Commands, confirm, offer } from "../ui/commands";
import { describeTask, named, taskKindNames } from "../ui/labels";
import { askAndDo, checkRemark } from "../ui/prompts";
import { inert, oneLine } from "../ui/text";
import { saveRepair } from "./unsavedRepairs";

const { t } = vscode.l10n;

/** The tasks of which the person has been asked whether an edit repairs them. */
const askedAbout = new Set<string>();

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
      if (ref) await askAndFlag(backend, ref.folder, { subject_id: ref.id });
    },
    showTask: onTask(async (folder, task) => {
      if (!task.missing) await openTask(backend, folder, task);
      await vscode.window.showInformationMessage(oneLine(task.subject_title), { modal: true, detail: inert(describeTask(task)) });
    }),
    takeOver: onTask(async (folder, task) => {
      await takeOver(backend, folder, task);
      await openTask(backend, folder, task);
    }),
    releaseTask: onTask((folder, task) => resolve(backend, folder, task, "pending", "")),
    repairWithAssistant: onTask(async (folder, task) => {
      const { refresh_id } = task;
      // The assistant could not claim a task that is held.
      if (task.status === "in_progress") await resolve(backend, folder, task, "pending", "");
      await askAssistant((await backend.call(folder, "repairPrompt", { refresh_id })).prompt);
    }),
    repairAll: async (target) => {
      const folder = await chooseFolder(backend, target);
      if (folder) await askAssistant((await backend.call(folder, "repairPrompt", {})).prompt);
    },
    markApplied: onTask((folder, task) => markApplied(backend, folder, task)),
    reopenTask: async (target) => {
      const found = await targets.repairedTask(target);
      if (found) await backend.call(found.folder, "reopenRefresh", { refresh_id: found.task.refresh_id });
    },
    rejectTask: onTask(async (folder, task) => {
      const prompt = t("Why is it still true? Optional: it is shown to whoever works on it next.");
      await askAndDo({ title: t("Reject Task"), prompt, check: checkRemark(false) }, (note) =>
        resolve(backend, folder, task, "rejected", note),
      );
    }),
  };
}

export async function askAndFlag(
  backend: Backend,
  folder: string,
  subject: Pick<FlagParams, "subject_id" | "file" | "line">,
): Promise<void> {
  const title = t("Flag Entry as Stale");
  const kinds = Object.entries(taskKindNames()).map(([value, label]) => ({ label, value: value as TaskKind }));
  const kind = await vscode.window.showQuickPick(kinds, { title, placeHolder: t("What is wrong with it?") });
  if (!kind) return;
  const prompt = t("Say what looks wrong, in plain words and with no code.");
  const task = await askAndDo({ title, prompt, check: checkRemark(true) }, (reason) =>
    backend.call(folder, "flag", { ...subject, kind: kind.value, reason }),
  );
  if (task?.status === "applied") explainRepaired(backend, folder, task);
}

/** For a flag that opened no task, which would otherwise look like a failure. */
export function explainRepaired(backend: Backend, folder: string, { refresh_id, subject_title }: Flagged): void {
  offer(t("{0} has been repaired already, and this checkout lacks the repair.", named([{ title: subject_title }])), {
    [t("Reopen Task")]: () => backend.call(folder, "reopenRefresh", { refresh_id }),
  });
}

async function markApplied(backend: Backend, folder: string, task: Refresh): Promise<void> {
  // The save must not ask what the person has just answered.
  askedAbout.add(task.refresh_id);
  try {
    await saveRepair(backend, folder, task);
    await resolve(backend, folder, task, "applied", "");
  } catch (error) {
    askedAbout.delete(task.refresh_id);
    throw error;
  }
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

/** After a flagged entry or section is saved, offers to close its task. Auto Save saves often, so each task is offered once. */
export function offerToApply(backend: Backend, files: EntryFiles): vscode.Disposable {
  const ask = (folder: string, refresh_id: string | undefined, title: string): void => {
    if (!refresh_id || askedAbout.has(refresh_id)) return;
    askedAbout.add(refresh_id);
    offer(t("{0} has a refresh task. Does your edit repair it?", named([{ title }])), {
      [t("Mark Applied")]: async () => markApplied(backend, folder, await backend.call(folder, "getRefresh", { refresh_id })),
    });
  };
  return vscode.Disposable.from(
    files.onDidSave(({ folder, entry }) => ask(folder, openTaskId(entry), entry.title)),
    vscode.workspace.onDidSaveTextDocument(async (document) => {
      const folder = folderFor(document.uri);
      if (!folder || isAsBackendLeftIt(document)) return;
      const tasks = await editedTasksIn(backend, folder, document).catch(() => []); // the views say what is wrong
      for (const task of tasks) ask(folder, task.refresh_id, task.subject_title);
    }),
  );
}

/** A claimed task is left out. Its holder may be an assistant that saves through this editor, and closes the task itself. */
async function editedTasksIn(backend: Backend, folder: string, document: vscode.TextDocument): Promise<Refresh[]> {
  const ids = (await outlineOf(backend, folder, document)).map(({ id }) => id);
  if (ids.length === 0) return [];
  const { refreshes } = await backend.call(folder, "listRefreshes", { statuses: ["pending"], limit: mostChoices });
  return refreshes.filter((task) => task.section && task.edited_since_flagged && ids.includes(task.subject_id));
}
