import * as vscode from "vscode";
import type { Kind } from "../../../shared/protocol";

const { t } = vscode.l10n;

/** What the Knowledge view is narrowed to. */
export interface Filter {
  label: string;
  only: { kind?: Kind; flagged?: boolean };
}

export async function chooseFilter(): Promise<Filter | undefined> {
  const filters: Filter[] = [
    { label: t("With a refresh task"), only: { flagged: true } },
    { label: t("Rules"), only: { kind: "rule" } },
    { label: t("Memories"), only: { kind: "memory" } },
    { label: t("Skills"), only: { kind: "skill" } },
  ];
  return vscode.window.showQuickPick(filters, { placeHolder: t("Show only") });
}
