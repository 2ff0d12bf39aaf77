import { posix } from "node:path";
import * as vscode from "vscode";
import type { Finding, FindingKind, FindingParams } from "../../../shared/protocol";
import { openPassageCommand } from "../entries/passages";
import { warningColour } from "../ui/labels";
import { forEditor, inert, oneLine, shortName } from "../ui/text";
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

export function canFix({ confidence, replacement, fix }: Finding): boolean {
  return confidence === "sure" && Boolean(replacement ?? fix);
}

/** An entry is shared by every branch, and is still true on the others. */
export function waitsForMerge(finding: Finding): boolean {
  return Boolean(finding.unmerged && finding.entry_id && !finding.file);
}

/** `check` is the params of the check that gave the finding, with which the backend can find it again. */
export function findingRow(folder: string, finding: Finding, check: Omit<FindingParams, "id">): FindingRow {
  const notes = [canFix(finding) && t("It has a fix."), finding.unmerged && t("The change is not on the default branch yet.")];
  const abilities = [
    canFix(finding) && (waitsForMerge(finding) ? "canUpdate" : "canFix"),
    (finding.section_id ?? finding.entry_id) && "canFlag",
  ];
  return {
    folder,
    finding: { ...check, id: finding.id },
    item: {
      // One line can have the same finding twice, and so can two lines with one text.
      id: `${folder} ${finding.id} ${finding.field} ${finding.line}:${finding.column}`,
      ...wording(headline(finding), finding, [forEditor(finding.message), ...notes].filter(Boolean).join(" ")),
      iconPath: iconOf(finding),
      contextValue: ["finding", ...abilities].filter(Boolean).join("."),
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
      ...wording(t("Speaks of your change"), review, review.message),
      iconPath: new vscode.ThemeIcon("eye"),
      contextValue: "passage",
      command: openPassageCommand(folder, review),
    },
  };
}

/** The reason in a few words, which fit where the message does not. */
function headline({ kind, ref, message }: Finding): string {
  const [name, words] = [shortName(ref), oneLine(ref, 20)];
  const headlines: Partial<Record<FindingKind, string>> = {
    path_moved: t("{0} moved", name),
    line_moved: t("{0} moved", name),
    path_deleted: t("{0} is gone", name),
    anchor_missing: t("{0} is gone", name),
    command_missing: t("{0} is gone", words),
    dependency_gone: t("{0} is gone", words),
    symbol_missing: t("{0} is gone", words),
    name_gone: t("{0} is gone", words),
    scope_empty: t("{0} matches nothing", words),
    version_drift: t("{0} is an old version", words),
    date_passed: t("{0} has passed", words),
    front_matter_ignored: t("Front matter is ignored"),
    duplicate: t("Duplicate"),
    guard_broken: t("A guard is broken"),
  };
  return headlines[kind] ?? oneLine(forEditor(message));
}

function iconOf(finding: Finding): vscode.ThemeIcon {
  if (finding.confidence !== "sure") return new vscode.ThemeIcon("question");
  return new vscode.ThemeIcon(canFix(finding) ? "lightbulb-autofix" : "warning", warningColour);
}

function wording(label: string, { file, line, entry_title = "" }: Finding | Review, message: string): vscode.TreeItem {
  const place = file ? `${file}:${line}` : entry_title;
  return {
    label,
    // A row has room for the file's name, and not for its folders.
    description: oneLine(file ? posix.basename(place) : place),
    tooltip: inert(`${place}\n\n${message}`),
    accessibilityInformation: { label: `${place}, ${message}` },
  };
}
