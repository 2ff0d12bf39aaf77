import * as vscode from "vscode";
import type { Checked, Confidence, FoundStatements } from "../../../shared/protocol";
import { type Backend, codeOf } from "../backend/backend";
import { statementInDiff } from "../statements/citedChanges";
import { changedRow, type StatementRef } from "../statements/rows";
import { confirmStatement, flagStatement } from "../statements/verdicts";
import { askAndFlag, explainRepaired } from "../tasks/tasks";
import { type Commands, chosenRow, offer } from "../ui/commands";
import { named } from "../ui/labels";
import { messageOf } from "../ui/text";
import { CheckingTree, gapRow } from "../views/checkingTree";
import type { Row } from "../views/rows";
import { type FindingRow, findingRow, type ReviewRow, reviewRow } from "./findingRows";
import { AnsweredReviews } from "./reviews";

const { t } = vscode.l10n;
const everything = { all: true };
const workingTree = { since: "HEAD" };

type Target = FindingRow | ReviewRow | StatementRef;

/** What a check of the saved files and the entries finds, and what to review: changed statements, then guesses from the working tree. */
export class FindingsView extends CheckingTree {
  private readonly answered: AnsweredReviews;

  constructor(backend: Backend, state: vscode.Memento) {
    super(backend, "freshet.findings");
    this.answered = new AnsweredReviews(state);
  }

  commands(): Commands {
    return {
      flagForRepair: (target) => this.flag(chosenRow(statementInDiff(target) ?? target)),
      stillTrue: (target) => this.dismiss(chosenRow(statementInDiff(target) ?? target)),
    };
  }

  protected async rowsOf(folder: string): Promise<Row[]> {
    const [checked, change, changed] = await Promise.all([
      this.backend.call(folder, "check", everything),
      this.checkChange(folder),
      this.findChanged(folder),
    ]);
    // A broken guard is found only by checking the change.
    const known = new Set(checked.findings.map(({ id }) => id));
    const ofChange = change.findings.filter(({ id }) => !known.has(id)).map((each) => findingRow(folder, each, workingTree));
    // A review that a citation caused is of a changed statement, which has its own row.
    const guesses = await this.answered.unanswered(folder, change.review?.filter(({ cause }) => cause === "words") ?? []);
    const reviewRows = [
      ...changed.statements.map((statement) => changedRow(folder, statement)),
      ...guesses.map((review) => reviewRow(folder, review)),
    ];
    const gaps = new Set([...checked.unchecked, ...change.unchecked, ...changed.unchecked]);
    const rowsWith = (wanted: Confidence): Row[] =>
      checked.findings.filter(({ confidence }) => confidence === wanted).map((each) => findingRow(folder, each, everything));
    const rows = [
      ...this.group(folder, "sure", t("Sure"), [...ofChange, ...rowsWith("sure")]),
      ...this.group(folder, "possible", t("Possible"), rowsWith("possible")),
      ...this.group(folder, "review", t("To Review"), reviewRows),
      ...[...gaps].map(gapRow),
    ];
    return rows.length > 0 ? rows : [{ item: { label: t("Found nothing stale."), iconPath: new vscode.ThemeIcon("pass") } }];
  }

  /** A failure here must not cost the other groups. */
  private async checkChange(folder: string): Promise<Pick<Checked, "findings" | "review" | "unchecked">> {
    try {
      return await this.backend.call(folder, "check", workingTree);
    } catch (error) {
      const hasNoCommit = codeOf(error) === "invalid_args";
      return { findings: [], unchecked: hasNoCommit ? [] : [messageOf(error)] };
    }
  }

  private findChanged(folder: string): Promise<FoundStatements> {
    const asGap = (error: unknown): FoundStatements => ({ statements: [], unchecked: [messageOf(error)] });
    return this.backend.call(folder, "findStatements", { only_changed: true }).catch(asGap);
  }

  private group(folder: string, name: string, label: string, rows: Row[]): Row[] {
    if (rows.length === 0) return [];
    const id = `${folder} ${name}`;
    const item = {
      id,
      label,
      description: String(rows.length),
      collapsibleState: vscode.TreeItemCollapsibleState.Expanded,
      accessibilityInformation: { label: `${label}, ${rows.length}` },
    };
    const children = (): Promise<Row[]> =>
      this.paged(id, async (limit) => [rows.slice(0, limit), rows.length > limit ? String(limit) : undefined]);
    return [{ folder, item, children }];
  }

  private async flag(row: Target): Promise<void> {
    if ("statement" in row) return flagStatement(this.backend, row);
    if ("review" in row) return this.flagPassage(row);
    const { folder, finding } = row;
    const task = await this.backend.call(folder, "flagFinding", finding);
    if (task.status === "applied") explainRepaired(this.backend, folder, task);
    else offer(t("Flagged {0} for repair.", named([{ title: task.subject_title }])));
  }

  /** A review is only a question, so the person says what is wrong. */
  private flagPassage({ folder, review }: ReviewRow): Promise<void> {
    const { file, line, entry_id = "" } = review;
    return askAndFlag(this.backend, folder, file ? { file: `/${file}`, line } : { subject_id: entry_id });
  }

  private async dismiss(row: Target): Promise<void> {
    if ("statement" in row) return confirmStatement(this.backend, row);
    if ("review" in row) {
      await this.answered.add(row.folder, row.review);
      return this.reload();
    }
    await this.backend.call(row.folder, "dismissFinding", row.finding);
    // A dismissal in a file is in no change feed, and other views mark what has drifted.
    this.backend.announceReload();
  }
}
