import * as vscode from "vscode";
import type { Dismissal } from "../../../shared/protocol";
import type { Backend } from "../backend/backend";
import { statementInDiff } from "../statements/citedChanges";
import type { StatementRef } from "../statements/rows";
import { confirmStatement, flagStatement } from "../statements/verdicts";
import { askAndFlag, explainRepaired } from "../tasks/tasks";
import { type Commands, chosenRow, offer, offerToTakeBack } from "../ui/commands";
import { named } from "../ui/labels";
import type { Row } from "../views/rows";
import type { FindingRow, ReviewRow } from "./findingRows";
import { reportFixes } from "./fixAll";
import type { AnsweredReviews } from "./reviews";

const { t } = vscode.l10n;

type Target = FindingRow | ReviewRow | StatementRef;

/** What a person can say to a finding, a passage to review or a changed statement. */
export function answerCommands(backend: Backend, answered: AnsweredReviews): Commands {
  const fix = async (target: unknown): Promise<void> => {
    const { folder, finding } = chosenRow<FindingRow>(target);
    await reportFixes(backend, folder, await backend.call(folder, "fixFinding", finding), t("Findings fixed: {0}.", 1));
  };
  return {
    fix,
    updateNow: fix,
    repair: (target) => repair(backend, chosenRow(target)),
    flagForRepair: (target) => flag(backend, chosenRow(statementInDiff(target) ?? target)),
    stillTrue: (target) => dismiss(backend, answered, chosenRow(statementInDiff(target) ?? target)),
  };
}

/** An assistant repairs tasks, so a finding is flagged first. */
async function repair(backend: Backend, row: FindingRow | Row): Promise<void> {
  if (!("finding" in row)) return vscode.commands.executeCommand("freshet.repairWithAssistant", row);
  const { folder, finding } = row;
  const task = await backend.call(folder, "flagFinding", finding);
  if (task.status === "applied") return explainRepaired(backend, folder, task);
  await vscode.commands.executeCommand("freshet.repairWithAssistant", {
    folder,
    id: task.subject_id,
    refresh_id: task.refresh_id,
  });
}

async function flag(backend: Backend, row: Target): Promise<void> {
  if ("statement" in row) return flagStatement(backend, row);
  if ("review" in row) {
    // A review is only a question, so the person says what is wrong.
    const { file, line, entry_id = "" } = row.review;
    return askAndFlag(backend, row.folder, file ? { file: `/${file}`, line } : { subject_id: entry_id });
  }
  const task = await backend.call(row.folder, "flagFinding", row.finding);
  if (task.status === "applied") explainRepaired(backend, row.folder, task);
  else offer(t("Flagged {0} for repair.", named([{ title: task.subject_title }])));
}

async function dismiss(backend: Backend, answered: AnsweredReviews, row: Target): Promise<void> {
  if ("statement" in row) return confirmStatement(backend, row);
  if ("finding" in row)
    return reportDismissal(backend, row.folder, await backend.call(row.folder, "dismissFinding", row.finding));
  await answered.add(row.folder, row.review);
  backend.announceReload();
  offerToTakeBack(t("Still true: that passage is hidden until the question changes."), {
    [t("Undo")]: () => answered.remove(row.folder, row.review).then(() => backend.announceReload()),
  });
}

/** A dismissal in a file is in no change feed, so the views are told of it here. */
export function reportDismissal(backend: Backend, folder: string, dismissal: Dismissal): void {
  backend.announceReload();
  let note = "";
  if (dismissal.must_commit) note = t("Commit .freshet/dismissed.jsonl, and it goes for everybody.");
  if (dismissal.refresh_id) note = t("Undo brings it back as a refresh task.");
  offerToTakeBack(`${t("Still true: the finding is dismissed.")} ${note}`.trim(), {
    [t("Undo")]: () => backend.call(folder, "undoDismissal", dismissal).then(() => backend.announceReload()),
  });
}
