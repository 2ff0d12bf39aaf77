import * as vscode from "vscode";
import type { FoundStatement } from "../../../shared/protocol";
import { warningColour } from "../ui/labels";
import { inert, oneLine, shortName } from "../ui/text";
import type { Row } from "../views/rows";

const { t } = vscode.l10n;

/** Names a statement to a command. */
export interface StatementRef {
  folder: string;
  statement: Pick<FoundStatement, "id">;
}

export interface StatementRow extends Row {
  folder: string;
  statement: FoundStatement;
}

export function placeOfStatement({ file, line, entry_title = t("entry") }: FoundStatement): string {
  return file ? `${file}:${line}` : entry_title;
}

/** The row of a statement whose cited code has changed. A click shows how. */
export function changedRow(folder: string, statement: FoundStatement): StatementRow {
  const place = placeOfStatement(statement);
  const cause = t("Changed since it was verified: {0}", statement.changed_cites?.join(", ") ?? "");
  return {
    folder,
    statement,
    item: {
      id: `${folder} ${statement.id}`,
      label: t("{0} changed", shortName(statement.changed_cites?.[0]?.replace(/:[\d-]+$/, "") ?? "")),
      description: oneLine(place),
      tooltip: inert([place, statement.text, cause].join("\n\n")),
      accessibilityInformation: { label: `${place}, ${oneLine(statement.text, 200)}, ${cause}` },
      iconPath: new vscode.ThemeIcon("unverified", warningColour),
      contextValue: "statement",
      command: { title: t("Open"), command: "freshet.showCitedChanges", arguments: [{ folder, statement }] },
    },
  };
}

export interface StatementChoice extends vscode.QuickPickItem {
  statement: FoundStatement;
}

/** A quick pick searches only what an item has, so the label is not cut to what fits. */
export function statementChoice(statement: FoundStatement): StatementChoice {
  const [icon, state] = {
    unverified: ["circle-large-outline", t("not verified")],
    verified: ["verified", t("verified")],
    changed: ["unverified", t("changed")],
    advice: ["lightbulb", t("advice")],
    flagged: ["report", t("found false")],
  }[statement.state] as [string, string];
  return {
    statement,
    label: oneLine(statement.text, 2000),
    detail: oneLine([placeOfStatement(statement), state, statement.cites?.join(", ")].filter(Boolean).join(" · "), 400),
    iconPath: new vscode.ThemeIcon(icon),
  };
}
