import * as vscode from "vscode";
import { folderName } from "../backend/folders";
import { messageOf } from "../ui/text";

/** What a command did in some folders, and a sentence for each in which it failed. */
export interface Parts<T> {
  done: T[];
  failures: string[];
}

/** Each folder has a workspace of its own, so one may refuse while another agrees. This throws only if all refuse. */
export async function inEachFolder<Target extends { folder: string }, T>(
  targets: Target[],
  act: (folder: string, own: Target[]) => Promise<T>,
): Promise<Parts<T>> {
  const folders = [...new Set(targets.map(({ folder }) => folder))];
  const targetsIn = (folder: string): Target[] => targets.filter((target) => target.folder === folder);
  const outcomes = await Promise.allSettled(folders.map((folder) => act(folder, targetsIn(folder))));
  const parts: Parts<T> = { done: [], failures: [] };
  for (const [at, outcome] of outcomes.entries()) {
    if (outcome.status === "fulfilled") parts.done.push(outcome.value);
    else if (folders.length === 1) throw outcome.reason;
    else parts.failures.push(vscode.l10n.t("Not in {0}: {1}", folderName(folders[at] ?? ""), messageOf(outcome.reason)));
  }
  if (parts.done.length === 0 && parts.failures.length > 0) throw new Error(parts.failures.join(" "));
  return parts;
}

/** For the rows of a selection that a command cannot act on, such as places. */
export function skippedNote(selection: unknown, actedOn: number): string[] {
  const skipped = Array.isArray(selection) ? selection.length - actedOn : 0;
  return skipped > 0 ? [vscode.l10n.t("Selected rows that this does not apply to, and were left alone: {0}.", skipped)] : [];
}
