import * as vscode from "vscode";
import type { Refresh } from "../../shared/protocol";
import { type Backend, openFolders } from "./backend";
import { describeTask, warningColour } from "./labels";
import { entryRow, LiveTree, type Row } from "./liveTree";
import { oneLine } from "./text";

/** The open refresh tasks, oldest first. */
export class TasksView extends LiveTree {
  constructor(backend: Backend) {
    super(backend, "freshet.tasks", { showsTimes: true });
    void this.updateBadge();
  }

  override reload(): void {
    super.reload();
    void this.updateBadge();
  }

  protected rowsOf(folder: string): Promise<Row[]> {
    return this.paged(folder, async (limit) => {
      const list = await this.backend.call(folder, "listRefreshes", { limit });
      return [list.refreshes.map((task) => taskRow(folder, task)), list.next_cursor];
    });
  }

  /** The badge shows while the view is hidden, when no rows are loaded. */
  private async updateBadge(): Promise<void> {
    const lists = await Promise.allSettled(
      openFolders().map((folder) => this.backend.call(folder, "listRefreshes", { limit: 1 })),
    );
    const open = lists.reduce((sum, list) => sum + (list.status === "fulfilled" ? list.value.total : 0), 0);
    this.view.badge = { value: open, tooltip: vscode.l10n.t("Open refresh tasks: {0}", open) };
    await vscode.commands.executeCommand("setContext", "freshet.hasOpenTasks", open > 0);
  }
}

function taskRow(folder: string, task: Refresh): Row {
  const isClaimed = task.status === "in_progress";
  return entryRow({ folder, id: task.subject_id, refresh_id: task.refresh_id }, task.subject_title, {
    description: oneLine(isClaimed ? vscode.l10n.t("claimed by {0}", task.claimed_by) : task.reason),
    tooltip: `${task.subject_title}\n\n${describeTask(task)}`,
    iconPath: isClaimed ? new vscode.ThemeIcon("sync") : new vscode.ThemeIcon("warning", warningColour),
    contextValue: "task",
  });
}
