import * as vscode from "vscode";
import type { Checked } from "../../../shared/protocol";
import { gapRow, noteRow } from "../attention/notes";
import { type Backend, codeOf } from "../backend/backend";
import { messageOf } from "../ui/text";
import type { Row } from "../views/rows";
import { findingRow, reviewRow } from "./findingRows";
import type { AnsweredReviews } from "./reviews";

const everything = { all: true };

/** The findings that are only possible, and the passages that speak of what the working tree has changed. */
export class PossibleFindings {
  private readonly loads = new Map<string, Promise<Row[]>>();

  constructor(
    private readonly backend: Backend,
    private readonly answered: AnsweredReviews,
  ) {}

  rowsOf(folder: string): Promise<Row[]> {
    const rows = this.loads.get(folder) ?? this.load(folder);
    this.loads.set(folder, rows);
    return rows;
  }

  forget(): void {
    this.loads.clear();
  }

  private async load(folder: string): Promise<Row[]> {
    const [checked, change] = await Promise.all([this.backend.call(folder, "check", everything), this.checkChange(folder)]);
    // A review that a citation caused is of a changed statement, which has its own row.
    const guesses = await this.answered.unanswered(folder, change.review?.filter(({ cause }) => cause === "words") ?? []);
    const rows = [
      ...checked.findings
        .filter(({ confidence }) => confidence === "possible")
        .map((each) => findingRow(folder, each, everything)),
      ...guesses.map((review) => reviewRow(folder, review)),
      ...change.unchecked.filter((gap) => !checked.unchecked.includes(gap)).map(gapRow),
    ];
    return rows.length > 0 ? rows : [noteRow(vscode.l10n.t("None"), "blank")];
  }

  /** A failure here must not cost the findings. */
  private async checkChange(folder: string): Promise<Pick<Checked, "review" | "unchecked">> {
    try {
      return await this.backend.call(folder, "check", { since: "HEAD", ...everything });
    } catch (error) {
      const hasNoCommit = codeOf(error) === "invalid_args";
      return { unchecked: hasNoCommit ? [] : [messageOf(error)] };
    }
  }
}
