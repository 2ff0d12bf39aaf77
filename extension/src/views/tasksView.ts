import * as vscode from "vscode";
import type { Refresh, Status } from "../../../shared/protocol";
import type { Backend } from "../backend/backend";
import { leadFolders } from "../backend/folders";
import { openTask } from "../entries/opening";
import { activeSubject } from "../sections/cursor";
import { type Commands, offer, setContext } from "../ui/commands";
import { describeTask, statusName, warningColour, when } from "../ui/labels";
import { Latest } from "../ui/latest";
import { oneLine } from "../ui/text";
import { entryRow, LiveTree } from "./liveTree";
import type { Row } from "./rows";

const { t } = vscode.l10n;
const recentlyClosed = 20;
const longestWalk = 2000;

/** The refresh tasks: waiting and in progress, oldest first, and those recently closed. */
export class TasksView extends LiveTree {
  /** When the task that Next Task last opened was flagged. It keeps the place once that task is closed. */
  private walkedTo = 0;
  /** The subject of that task, if this checkout lacks it. Then no tab can keep the place. */
  private missingId: string | undefined;
  private readonly badgeUpdates = new Latest();

  constructor(backend: Backend) {
    super(backend, "freshet.tasks", { showsTimes: true });
    void this.updateBadge();
  }

  commands(): Commands {
    return { nextTask: () => this.openNext() };
  }

  override reload(): void {
    super.reload();
    void this.updateBadge();
  }

  protected async rowsOf(folder: string): Promise<Row[]> {
    const groups = await Promise.all([
      this.group(folder, t("Waiting"), ["pending"]),
      this.group(folder, t("In Progress"), ["in_progress"]),
      this.group(folder, t("Recently Closed"), ["applied", "rejected", "superseded"]),
    ]);
    return groups.flat();
  }

  private async group(folder: string, label: string, statuses: Status[]): Promise<Row[]> {
    const isOpen = statuses.length === 1;
    let count = 0;
    const rows = await this.paged(`${folder} ${statuses}`, async (limit) => {
      const list = await this.backend.call(folder, "listRefreshes", { statuses, limit: isOpen ? limit : recentlyClosed });
      count = isOpen ? list.total : list.refreshes.length;
      return [list.refreshes.map((task) => taskRow(folder, task)), isOpen ? list.next_cursor : undefined];
    });
    const { Expanded, Collapsed } = vscode.TreeItemCollapsibleState;
    const item = {
      id: `${folder} ${statuses}`,
      label,
      description: String(count),
      collapsibleState: isOpen ? Expanded : Collapsed,
      accessibilityInformation: { label: `${label}, ${count}` },
    };
    return count > 0 ? [{ folder, item, children: async () => rows }] : [];
  }

  private async openNext(): Promise<void> {
    const lists = (await leadFolders(this.backend)).map(async (folder) => {
      const { refreshes } = await this.backend.call(folder, "listRefreshes", { limit: longestWalk });
      return refreshes.map((task) => ({ folder, task, flaggedAt: Date.parse(task.created_at) }));
    });
    const queue = (await Promise.all(lists)).flat().sort((a, b) => a.flaggedAt - b.flaggedAt);
    const currentId = this.missingId ?? (await activeSubject(this.backend))?.id;
    const current = queue.findIndex(({ task }) => task.subject_id === currentId);
    const next = (current >= 0 ? queue[current + 1] : queue.find(({ flaggedAt }) => flaggedAt >= this.walkedTo)) ?? queue[0];
    if (!next) return offer(t("No refresh task is open."));
    const { folder, task } = next;
    this.walkedTo = next.flaggedAt;
    this.missingId = task.missing ? task.subject_id : undefined;
    await openTask(this.backend, folder, task);
    const trail = [folder, `${folder} ${task.status}`, `${folder} ${task.refresh_id}`];
    await this.select((row) => trail.includes(row.item.id ?? ""));
  }

  /** The badge shows while the view is hidden, when no rows are loaded. */
  private async updateBadge(): Promise<void> {
    const isLatest = this.badgeUpdates.begin();
    const lists = await Promise.allSettled(
      (await leadFolders(this.backend)).map((folder) => this.backend.call(folder, "listRefreshes", { limit: 1 })),
    );
    if (!isLatest()) return;
    const open = lists.reduce((sum, list) => sum + (list.status === "fulfilled" ? list.value.total : 0), 0);
    this.view.badge = { value: open, tooltip: t("Open refresh tasks: {0}", open) };
    setContext("hasOpenTasks", open > 0);
  }
}

function taskRow(folder: string, task: Refresh): Row {
  const minutesLeft = Math.max(1, Math.round((Date.parse(task.lease_ends_at ?? "") - Date.now()) / 60_000));
  const closed = `${statusName(task.status)}, ${task.closed_at ? when(task.closed_at) : ""}`;
  const looks: Record<Status, [description: string, icon: vscode.ThemeIcon, contextValue: string]> = {
    pending: task.missing
      ? [t("not in this checkout: {0}", task.reason), new vscode.ThemeIcon("git-branch"), "task.missing"]
      : [task.reason, new vscode.ThemeIcon("warning", warningColour), "task"],
    in_progress: [t("{0} min left, {1}", minutesLeft, task.claimed_by), new vscode.ThemeIcon("sync"), "task.claimed"],
    applied: [
      closed,
      new vscode.ThemeIcon("pass", new vscode.ThemeColor("testing.iconPassed")),
      task.section ? "closed.repaired" : "closed",
    ],
    rejected: [closed, new vscode.ThemeIcon("circle-slash"), "closed"],
    superseded: [closed, new vscode.ThemeIcon("archive"), "closed"],
  };
  const [description, iconPath, contextValue] = looks[task.status];
  return entryRow({ folder, id: task.subject_id, refresh_id: task.refresh_id }, task.subject_title, {
    description: oneLine(description),
    tooltip: `${[task.subject_title, task.file].filter(Boolean).join(" · ")}\n\n${describeTask(task)}`,
    iconPath,
    contextValue,
  });
}
