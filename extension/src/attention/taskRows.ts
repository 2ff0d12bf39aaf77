import * as vscode from "vscode";
import type { Refresh, Status } from "../../../shared/protocol";
import { describeTask, statusName, warningColour, when } from "../ui/labels";
import { oneLine, wrap } from "../ui/text";
import { entryRow } from "../views/liveTree";
import type { Row } from "../views/rows";

const { t } = vscode.l10n;
/** The characters that fit in a row at the sidebar's default width. */
const rowWidth = 36;
const mostReasonLines = 3;

export function taskRow(folder: string, task: Refresh): Row {
  const minutesLeft = Math.max(1, Math.round((Date.parse(task.lease_ends_at ?? "") - Date.now()) / 60_000));
  const closed = `${statusName(task.status)}, ${task.closed_at ? when(task.closed_at) : ""}`;
  const looks: Record<Status, [state: string, icon: vscode.ThemeIcon, contextValue: string]> = {
    pending: task.missing
      ? [t("not in this checkout"), new vscode.ThemeIcon("git-branch"), "task.missing"]
      : ["", new vscode.ThemeIcon("report", warningColour), "task"],
    in_progress: [t("{0} min left, {1}", minutesLeft, task.claimed_by), new vscode.ThemeIcon("sync"), "task.claimed"],
    applied: [
      closed,
      new vscode.ThemeIcon("pass", new vscode.ThemeColor("testing.iconPassed")),
      task.section ? "closed.repaired" : "closed",
    ],
    rejected: [closed, new vscode.ThemeIcon("circle-slash"), "closed"],
    superseded: [closed, new vscode.ThemeIcon("archive"), "closed"],
  };
  const [state, iconPath, contextValue] = looks[task.status];
  const tooltip = `${[task.subject_title, task.file].filter(Boolean).join(" · ")}\n\n${describeTask(task)}`;
  const ref = { folder, id: task.subject_id, refresh_id: task.refresh_id };
  const item = { description: oneLine(state || (task.file ?? "")), tooltip, iconPath, contextValue };
  const row = entryRow(ref, task.subject_title, item, oneLine(state || task.reason));
  return task.status === "pending" ? withReason(row, task.reason) : row;
}

/** A row cannot wrap, so the reason goes below it, a row for each line. */
function withReason(row: Row, reason: string): Row {
  const lines = wrap(oneLine(reason, 1000), rowWidth, mostReasonLines).map(
    (line): Row => ({
      item: {
        label: "",
        description: line,
        tooltip: row.item.tooltip,
        accessibilityInformation: { label: line, role: "note" },
        ...(row.item.command && { command: row.item.command }),
      },
    }),
  );
  return {
    ...row,
    item: { ...row.item, collapsibleState: vscode.TreeItemCollapsibleState.Expanded },
    children: async () => lines,
  };
}
