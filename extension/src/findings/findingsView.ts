import * as vscode from "vscode";
import type { Confidence } from "../../../shared/protocol";
import type { Backend } from "../backend/backend";
import { explainRepaired } from "../tasks/tasks";
import { type Commands, lostRow, offer } from "../ui/commands";
import { named } from "../ui/labels";
import { CheckingTree, gapRow } from "../views/checkingTree";
import type { Row } from "../views/rows";
import { type FindingRow, findingRow } from "./findingRows";

const { t } = vscode.l10n;
const everything = { all: true };

/** What a check of the saved files and the entries finds. */
export class FindingsView extends CheckingTree {
  constructor(backend: Backend) {
    super(backend, "freshet.findings");
  }

  commands(): Commands {
    return {
      flagForRepair: (target) => this.flag(chosenRow(target)),
      stillTrue: (target) => this.dismiss(chosenRow(target)),
    };
  }

  protected async rowsOf(folder: string): Promise<Row[]> {
    const checked = await this.backend.call(folder, "check", everything);
    const rowsWith = (wanted: Confidence): Row[] =>
      checked.findings.filter(({ confidence }) => confidence === wanted).map((each) => findingRow(folder, each, everything));
    const rows = [
      ...this.group(folder, "sure", t("Sure"), rowsWith("sure")),
      ...this.group(folder, "possible", t("Possible"), rowsWith("possible")),
      ...checked.unchecked.map(gapRow),
    ];
    return rows.length > 0 ? rows : [{ item: { label: t("Found nothing stale."), iconPath: new vscode.ThemeIcon("pass") } }];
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

  private async flag({ folder, finding }: FindingRow): Promise<void> {
    const task = await this.backend.call(folder, "flagFinding", finding);
    if (task.status === "applied") explainRepaired(this.backend, folder, task);
    else offer(t("Flagged {0} for repair.", named([{ title: task.subject_title }])));
  }

  private async dismiss({ folder, finding }: FindingRow): Promise<void> {
    await this.backend.call(folder, "dismissFinding", finding);
    // A dismissal in a file is in no change feed, and other views mark what has drifted.
    this.backend.announceReload();
  }
}

function chosenRow(target: unknown): FindingRow {
  if (!target || target === lostRow) throw new Error(t("The view was reloading, so nothing was done. Try again."));
  return target as FindingRow;
}
