import * as vscode from "vscode";
import type { Finding, FindingParams } from "../../../shared/protocol";
import { openPassageCommand } from "../entries/passages";
import { warningColour } from "../ui/labels";
import { forEditor, inert, oneLine } from "../ui/text";
import type { Row } from "../views/rows";
import { keyOf, type Review } from "./reviews";

const { t } = vscode.l10n;

export interface FindingRow extends Row {
  folder: string;
  finding: FindingParams;
}

export interface ReviewRow extends Row {
  folder: string;
  review: Review;
}

/** `check` is the params of the check that gave the finding, with which the backend can find it again. */
export function findingRow(folder: string, finding: Finding, check: Omit<FindingParams, "id">): FindingRow {
  const caution = finding.unmerged ? t("The change is not on the default branch yet.") : "";
  const canFlag = Boolean(finding.section_id ?? finding.entry_id);
  return {
    folder,
    finding: { ...check, id: finding.id },
    item: {
      // One line can have the same finding twice, and so can two lines with one text.
      id: `${folder} ${finding.id} ${finding.field} ${finding.line}:${finding.column}`,
      ...wording(placeOf(finding), forEditor(finding.message), caution),
      iconPath: finding.confidence === "sure" ? new vscode.ThemeIcon("warning", warningColour) : new vscode.ThemeIcon("question"),
      contextValue: canFlag ? "finding.canFlag" : "finding",
      command: openPassageCommand(folder, finding),
    },
  };
}

export function reviewRow(folder: string, review: Review): ReviewRow {
  return {
    folder,
    review,
    item: {
      id: `${folder} ${keyOf(review)}`,
      ...wording(placeOf(review), review.message),
      iconPath: new vscode.ThemeIcon("eye"),
      contextValue: "finding.canFlag",
      command: openPassageCommand(folder, review),
    },
  };
}

function placeOf({ file, line, entry_title = "" }: Finding | Review): string {
  return file ? `${file}:${line}` : entry_title;
}

function wording(place: string, message: string, note = ""): vscode.TreeItem {
  return {
    label: oneLine(place),
    description: oneLine(message, 200),
    tooltip: inert([place, message, note].filter(Boolean).join("\n\n")),
    accessibilityInformation: { label: `${place}, ${message}` },
  };
}
