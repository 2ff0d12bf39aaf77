import * as vscode from "vscode";
import type { Action, Author, Entry, Kind, Refresh, TaskKind } from "../../shared/protocol";
import { relativeTime } from "./text";

const { t } = vscode.l10n;

export const warningColour = new vscode.ThemeColor("list.warningForeground");

export function kindIcon({ kind }: { kind: Kind }): vscode.ThemeIcon {
  return new vscode.ThemeIcon({ memory: "note", rule: "law", skill: "tools" }[kind]);
}

export function kindName({ kind, priority }: Pick<Entry, "kind" | "priority">): string {
  if (priority === "high") return t("high-priority rule");
  if (priority === "low") return t("low-priority rule");
  return { memory: t("memory"), rule: t("rule"), skill: t("skill") }[kind];
}

export function taskKindNames(): Record<TaskKind, string> {
  return {
    drift: t("Out of date"),
    contradicts_code: t("Contradicts the code"),
    duplicate: t("Duplicate"),
    too_narrow: t("Too narrow"),
    unclear: t("Unclear"),
  };
}

export function actionName(action: Action): string {
  return {
    create: t("Created"),
    edit: t("Edited"),
    move: t("Moved"),
    delete: t("Deleted"),
    restore: t("Restored"),
    revert: t("Reverted"),
  }[action];
}

export function authorName({ person, assistant }: Pick<Author, "person" | "assistant">): string {
  return assistant ? t("{0} for {1}", assistant, person) : person;
}

export function when(time: string): string {
  return relativeTime(time, vscode.env.language);
}

/** Every report of a task, and who holds it. */
export function describeTask(task: Refresh): string {
  const reports = (task.reports ?? []).map((report) => {
    const branch = report.branch ? `, ${report.branch}` : "";
    return `${report.reason}\n— ${taskKindNames()[report.kind]}: ${authorName(report)}${branch}, ${when(report.created_at)}`;
  });
  return [
    task.reports?.[0]?.number === 1 ? "" : task.reason,
    ...reports,
    task.lease_ends_at ? t("Claimed by {0}. The claim ends {1}.", task.claimed_by, when(task.lease_ends_at)) : "",
    task.edited_since_flagged ? t("The entry has been edited since it was flagged.") : "",
  ]
    .filter(Boolean)
    .join("\n\n");
}
