import * as vscode from "vscode";
import type { Backend } from "../backend/backend";
import { leadFolders } from "../backend/folders";
import { openTask } from "../entries/opening";
import { type FolderTask, mostChoices } from "../entries/targets";
import { activeSubject } from "../sections/cursor";
import { offer } from "../ui/commands";

/** Goes through the open tasks, oldest first, and starts again at their end. */
export class TaskWalk {
  /** When the task that was last opened was flagged. It keeps the place once that task is closed. */
  private walkedTo = 0;
  /** The subject of that task, if this checkout lacks it. Then no tab can keep the place. */
  private missingId: string | undefined;

  constructor(private readonly backend: Backend) {}

  async openNext(): Promise<FolderTask | undefined> {
    const lists = (await leadFolders(this.backend)).map(async (folder) => {
      const { refreshes } = await this.backend.call(folder, "listRefreshes", { limit: mostChoices });
      return refreshes.map((task) => ({ folder, task, flaggedAt: Date.parse(task.created_at) }));
    });
    const queue = (await Promise.all(lists)).flat().sort((a, b) => a.flaggedAt - b.flaggedAt);
    const currentId = this.missingId ?? (await activeSubject(this.backend))?.id;
    const current = queue.findIndex(({ task }) => task.subject_id === currentId);
    const next = (current >= 0 ? queue[current + 1] : queue.find(({ flaggedAt }) => flaggedAt >= this.walkedTo)) ?? queue[0];
    if (!next) {
      offer(vscode.l10n.t("No refresh task is open."));
      return undefined;
    }
    this.walkedTo = next.flaggedAt;
    this.missingId = next.task.missing ? next.task.subject_id : undefined;
    await openTask(this.backend, next.folder, next.task);
    return next;
  }
}
