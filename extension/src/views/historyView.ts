import * as vscode from "vscode";
import type { Action, EntryChange, Version } from "../../../shared/protocol";
import type { Backend } from "../backend/backend";
import { activeSubject, watchActiveSubject } from "../sections/cursor";
import { actionName, authorName, when } from "../ui/labels";
import { Latest } from "../ui/latest";
import { oneLine } from "../ui/text";
import { LiveTree } from "./liveTree";
import type { Row } from "./rows";
import { offlineNote } from "./teamStatus";

const recentChanges = 50;

const actionIcons: Record<Action, string> = {
  create: "add",
  edit: "edit",
  move: "arrow-right",
  delete: "trash",
  restore: "redo",
  revert: "discard",
};

/** The versions of the active entry or section, or with none active the recent changes. */
export class HistoryView extends LiveTree {
  private readonly loads = new Latest();

  constructor(backend: Backend) {
    super(backend, "freshet.history", { canSelectMany: true, showsTimes: true });
    this.subscriptions.push(watchActiveSubject(backend, () => this.reload()));
  }

  protected override async topRows(): Promise<Row[]> {
    const isLatest = this.loads.begin();
    const subject = await activeSubject(this.backend);
    if (!subject) {
      if (isLatest()) this.describe(vscode.l10n.t("recent changes"));
      return super.topRows();
    }
    const { folder, id } = subject;
    return this.paged(`${folder} ${id}`, async (limit) => {
      const { current, versions, next_cursor } = await this.backend.call(folder, "getHistory", { id, limit });
      if (isLatest()) this.describe(oneLine(current.title));
      const canRevertTo = (version: Version): boolean => !current.archived && version.version < current.version;
      return [versions.map((version) => versionRow(folder, version, canRevertTo(version))), next_cursor];
    });
  }

  /** The note comes first, since a long title would push it out of sight. */
  private describe(subject: string): void {
    this.view.description = [offlineNote(this.backend), subject].filter(Boolean).join(", ");
  }

  protected async rowsOf(folder: string): Promise<Row[]> {
    const { changes } = await this.backend.call(folder, "listChanges", { recent: true, limit: recentChanges });
    return changes.filter((change) => change.title).map((change) => changeRow(folder, change));
  }
}

export function versionName(version: Version): string {
  let action = actionName(version.action);
  if (version.reverted_to) action = vscode.l10n.t("Reverted to v{0}", version.reverted_to);
  if (version.refresh_id && version.action === "edit") action = vscode.l10n.t("Repaired");
  if (version.committed) action = vscode.l10n.t("Committed");
  return `v${version.version} ${action}`;
}

/** Who made a version, and when. Nobody is known for a section's text that is neither a commit's nor Freshet's. */
export function versionDetail(version: Version): string {
  return oneLine(`${authorName(version) || vscode.l10n.t("outside Freshet")}, ${when(version.created_at)}`);
}

function versionRow(folder: string, version: Version, canRevertTo: boolean): Row {
  const details = [
    new Date(version.created_at).toLocaleString(vscode.env.language),
    [version.branch, version.commit?.slice(0, 8)].filter(Boolean).join(" @ "),
    version.refresh_id ? vscode.l10n.t("Closed refresh task {0}", version.refresh_id) : "",
  ];
  const row = changeRow(folder, { ...version, cursor: 0 });
  const description = versionDetail(version);
  row.item = {
    ...row.item,
    ...(version.committed ? { iconPath: new vscode.ThemeIcon("git-commit") } : {}),
    label: versionName(version),
    description,
    tooltip: [`${versionName(version)} · ${description}`, ...details].filter(Boolean).join("\n"),
    contextValue: canRevertTo ? "version.past" : "version",
    accessibilityInformation: { label: `${versionName(version)}, ${description}` },
  };
  return row;
}

function changeRow(folder: string, change: EntryChange): Row {
  const action = change.action as Action;
  const ref = { folder, id: change.id, version: change.version ?? 1, isDeletion: action === "delete" };
  const label = oneLine(change.title ?? "");
  const description = oneLine(`${actionName(action)} · ${authorName(change)}, ${when(change.created_at)}`);
  return {
    ...ref,
    item: {
      id: `${folder} ${change.id} ${change.version}`,
      label,
      description,
      tooltip: `${label}\n${description}`,
      iconPath: new vscode.ThemeIcon(change.assistant && action === "edit" ? "sparkle" : actionIcons[action]),
      contextValue: "change",
      command: {
        title: vscode.l10n.t("Show Change"),
        command: "freshet.showChange",
        arguments: [ref],
      },
      accessibilityInformation: { label: `${label}, ${description}` },
    },
  };
}
