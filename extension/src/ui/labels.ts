import * as vscode from "vscode";
import type {
  Action,
  Audience,
  Author,
  Counts,
  Entry,
  EntryRef,
  Kind,
  Refresh,
  Status,
  Tally,
  TaskKind,
} from "../../../shared/protocol";
import { isSection, openTaskId, repairedTaskId, type Summary } from "../sections/subjects";
import { oneLine, relativeTime } from "./text";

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

export function storeName(): string {
  return t("Freshet's store");
}

export function audienceText(audience: Audience): string {
  return {
    repository: t("Teammates get the text with the repository."),
    team: t("Everyone on your team gets the text."),
    machine: t("Only this machine has the text."),
  }[audience];
}

export function taskKindNames(): Record<TaskKind, string> {
  return {
    drift: t("Stale"),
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

/** "3 rules, 2 memories, 1 refresh task". */
export function countsText({ rules, memories, skills }: Counts, flagged = 0): string {
  return [
    rules > 0 && (rules === 1 ? t("1 rule") : t("{0} rules", rules)),
    memories > 0 && (memories === 1 ? t("1 memory") : t("{0} memories", memories)),
    skills > 0 && (skills === 1 ? t("1 skill") : t("{0} skills", skills)),
    flagged > 0 && tasksText(flagged),
  ]
    .filter(Boolean)
    .join(", ");
}

export function tasksText(count: number): string {
  return count === 1 ? t("1 refresh task") : t("{0} refresh tasks", count);
}

/** Advice cannot be verified, so it is not part of the whole. */
export function verifiedText({ verified, total, advice }: Tally): string {
  return t("{0} of {1} statements verified", verified, total - advice);
}

export function total({ rules, memories, skills }: Counts): number {
  return rules + memories + skills;
}

/** Why an entry is in doubt, in a word or two. It is empty for one that is not. */
export function doubtName(entry: Pick<Entry, "warnings">): string {
  if (openTaskId(entry)) return t("refresh task");
  if (repairedTaskId(entry)) return t("repaired elsewhere");
  return entry.warnings?.length ? t("stale") : "";
}

export function entryIcon(entry: Pick<Entry, "kind" | "warnings">): vscode.ThemeIcon {
  return doubtName(entry) ? new vscode.ThemeIcon("warning", warningColour) : kindIcon(entry);
}

/** An entry or a section as a choice in a quick pick. */
export function entryItem(entry: Summary, where: string = entry.file ?? entry.node_path): vscode.QuickPickItem {
  const description = [kindName(entry), where, doubtName(entry)].filter(Boolean).join(" · ");
  return { label: oneLine(entry.title), description: oneLine(description), iconPath: entryIcon(entry) };
}

/** One entry or section by its title, or several by their number. */
export function named(entries: { id?: string; title?: string }[]): string {
  if (entries.length === 1) return `"${oneLine(entries[0]?.title ?? "", 60)}"`;
  return entries.every(isSection) ? t("{0} sections", entries.length) : t("{0} entries", entries.length);
}

export function statusName(status: Status): string {
  return {
    pending: t("Waiting"),
    in_progress: t("In Progress"),
    applied: t("Applied"),
    rejected: t("Rejected"),
    superseded: t("Superseded"),
  }[status];
}

/** The backend's lenses are in English, for any editor. */
export function translateLenses(lenses: vscode.CodeLens[]): vscode.CodeLens[] {
  const titles: Record<string, string> = {
    "freshet.restoreEntry": t("Deleted, and kept in the archive: Restore"),
    "freshet.repairWithAssistant": t("Repair with assistant"),
    "freshet.takeOver": t("Take over"),
    "freshet.releaseTask": t("Release my claim"),
    "freshet.markApplied": t("Mark applied"),
    "freshet.rejectTask": t("Reject"),
    "freshet.reopenTask": t("Reopen"),
  };
  for (const { command } of lenses) {
    if (!command) continue;
    const ref: EntryRef | undefined = command.arguments?.[0];
    if (ref?.claimed_by) command.title = t("Being repaired by {0}", oneLine(ref.claimed_by, 70));
    else command.title = titles[command.command] ?? command.title;
  }
  return lenses;
}

/** The backend's own words in a hover are in bold, at the start of a line. A path there has its punctuation escaped. */
export function translateHover(hover: vscode.Hover | null | undefined): vscode.Hover | null | undefined {
  const phrases: Record<string, string> = {
    Verified: t("Verified"),
    "This code has changed since. Is it still true?": t("This code has changed since. Is it still true?"),
  };
  for (const part of hover?.contents ?? []) {
    if (!(part instanceof vscode.MarkdownString)) continue;
    part.value = part.value.replace(/(?<=^\*\*)[^*]+/gm, (phrase) => phrases[phrase] ?? phrase);
  }
  return hover;
}

export function describeMissing(task: Refresh): string {
  const lack = t("This checkout has no section {0} in {1}.", named([{ title: task.subject_title }]), task.file ?? "");
  return task.flagged_by.branch ? `${lack} ${t("It was flagged on branch {0}.", task.flagged_by.branch)}` : lack;
}

function describeNote({ action, by, created_at, text = "" }: NonNullable<Refresh["notes"]>[number]): string {
  const names = {
    agreed: t("Agreed"),
    released: t("Released"),
    applied: statusName("applied"),
    rejected: statusName("rejected"),
  };
  return `${names[action]}: ${by}, ${when(created_at)}\n${text}`.trim();
}

/** Every report of a task, and who holds it or how it ended. */
export function describeTask(task: Refresh): string {
  const reports = (task.reports ?? []).map((report) => {
    const where = report.branch ? `, ${report.branch}` : "";
    return `${report.reason}\n— ${taskKindNames()[report.kind]}: ${authorName(report)}${where}, ${when(report.created_at)}`;
  });
  const branch = task.status === "applied" ? task.section?.repair?.branch : undefined;
  return [
    task.reports?.[0]?.number === 1 ? "" : task.reason,
    ...reports,
    ...(task.notes ?? []).map(describeNote),
    task.lease_ends_at ? t("Claimed by {0}. The claim ends {1}.", task.claimed_by, when(task.lease_ends_at)) : "",
    task.closed_at ? `${statusName(task.status)}: ${task.closed_by}, ${when(task.closed_at)}\n${task.note ?? ""}`.trim() : "",
    branch ? t("Repaired on branch {0}.", branch) : "",
    task.edited_since_flagged ? t("It has been edited since it was flagged.") : "",
    task.missing ? describeMissing(task) : "",
  ]
    .filter(Boolean)
    .join("\n\n");
}
