import * as vscode from "vscode";
import type { Survey } from "../../../shared/protocol";
import { verifiedText, warningColour } from "../ui/labels";
import { forEditor, inert, oneLine } from "../ui/text";
import type { Row } from "../views/rows";

const { t } = vscode.l10n;
const actionColour = new vscode.ThemeColor("textLink.foreground");

export function noteRow(label: string, icon: string, colour?: vscode.ThemeColor, tooltip = label): Row {
  const iconPath = new vscode.ThemeIcon(icon, colour);
  return { item: { label: oneLine(label), tooltip: inert(tooltip), iconPath, accessibilityInformation: { label } } };
}

/** A row that is a button. Unlike a row's own buttons, it is in sight with no pointer over it. */
export function actionRow(label: string, icon: string, command: string, argument: unknown): Row {
  const { item } = noteRow(label, icon, actionColour);
  return { item: { ...item, command: { title: label, command, arguments: [argument] } } };
}

/** Says what a check could not read, so that a short list is not taken for a clean one. */
export function gapRow(gap: string): Row {
  return noteRow(t("Not checked: {0}", forEditor(gap)), "warning", warningColour);
}

/** Git can prove few statements false, so a clean check also says how many have been read. */
export function tallyRows(folder: string, { statements }: Survey, isAllWell: boolean): Row[] {
  if (!isAllWell) return [];
  const rows = [noteRow(t("Found nothing stale"), "pass", new vscode.ThemeColor("testing.iconPassed"))];
  if (statements.total > 0) rows.push(actionRow(verifiedText(statements), "verified", "freshet.showStatus", folder));
  if (statements.unverified > 0) {
    rows.push(actionRow(t("Audit with Assistant"), "sparkle", "freshet.auditWithAssistant", { folder }));
  }
  return rows;
}

export function elsewhereRows(folder: string, { elsewhere }: Survey): Row[] {
  if (!elsewhere) return [];
  return [
    noteRow(t("Entries and tasks are in another home"), "warning", warningColour, forEditor(elsewhere)),
    actionRow(t("Start a Workspace Here…"), "add", "freshet.startWorkspace", { folder, elsewhere }),
    actionRow(t("Join a Team"), "organization", "freshet.joinTeam", folder),
  ];
}
