import * as vscode from "vscode";
import type { FoundStatement } from "../../../shared/protocol";
import type { Backend } from "../backend/backend";
import { type Place, placeOf } from "../backend/places";
import { chooseFolder } from "../entries/targets";
import { folderFor } from "../sections/cursor";
import { askAssistant } from "../setup/assistant";
import { type Commands, chosenRow, confirm, offer, withProgress } from "../ui/commands";
import type { Row } from "../views/rows";
import { placeOfStatement, type StatementChoice, statementChoice } from "./rows";

const { t } = vscode.l10n;

/** The two ways to verify: an assistant reads the code, or the person points at it. */
export function auditCommands(backend: Backend): Commands {
  return {
    auditWithAssistant: (target) => audit(backend, target),
    citeSelection: () => citeSelection(backend),
  };
}

async function audit(backend: Backend, target: unknown): Promise<void> {
  const place = await placeToAudit(backend, target);
  if (!place) return;
  const params = { paths: place.path === "/" ? [] : [place.path] };
  const { statements, counts } = await withProgress(t("Reading statements…"), backend.call(place.folder, "audit", params));
  if (statements.length === 0) {
    return offer(t("No statement here needs reading. Verified: {0} of {1}.", counts.verified, counts.total - counts.advice));
  }
  await askAssistant((await backend.call(place.folder, "auditPrompt", params)).prompt);
}

/** From the palette, it is the whole repository. */
async function placeToAudit(backend: Backend, target: unknown): Promise<Place | undefined> {
  if (target instanceof vscode.Uri) {
    const folder = folderFor(target);
    if (!folder) throw new Error(t("That file is in none of this window's folders."));
    return { folder, path: (await backend.call(folder, "describeFolder", { file: target.fsPath })).path };
  }
  const row: Partial<Row> = target ? chosenRow<Row>(target) : {};
  const folder = row.folder ?? (await chooseFolder(backend));
  return folder ? { folder, path: row.file ? `/${row.file}` : (row.path ?? "/") } : undefined;
}

async function citeSelection(backend: Backend): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  const place = await placeOf(backend, editor?.document.uri);
  if (!editor || !place) throw new Error(t("Select some lines of code, in a file of this window's folders."));
  if (!(await ensureSaved(editor.document))) return;
  const { folder, path } = place;
  const { version } = editor.document;
  const cites = editor.selections.map((selection) => `${path.slice(1)}:${linesOf(selection)}`);
  const choices = await withProgress(t("Reading statements…"), choicesFor(backend, place));
  if (choices.length === 0)
    return offer(t("This repository has no statements yet. Write one in an instruction file, and save it."));
  const picked = await vscode.window.showQuickPick(choices, {
    title: t("Cite Selection"),
    placeHolder: t("Which statement does {0} show to be true?", cites.join(", ")),
    matchOnDetail: true,
  });
  if (!picked || !("statement" in picked)) return;
  if (editor.document.version !== version) throw new Error(t("The file changed meanwhile. Select the lines again."));
  const verified = await backend.call(folder, "addCitations", { id: picked.statement.id, cites });
  backend.announceReload();
  offer(t("Verified {0}. It cites {1}.", placeOfStatement(picked.statement), verified.cites?.join(", ") ?? ""));
}

/** A citation is of the lines on disk. */
async function ensureSaved(document: vscode.TextDocument): Promise<boolean> {
  if (!document.isDirty) return true;
  const agrees = await confirm(t("Save this file first?"), t("Only saved lines can be cited."), t("Save and Cite"));
  // Auto Save may have got there first.
  return agrees && (!document.isDirty || document.save());
}

/** A selection of whole lines ends at the start of the next. */
function linesOf({ start, end }: vscode.Selection): string {
  const last = end.character === 0 && end.line > start.line ? end.line : end.line + 1;
  return last > start.line + 1 ? `${start.line + 1}-${last}` : String(last);
}

async function choicesFor(backend: Backend, { folder, path }: Place): Promise<(StatementChoice | vscode.QuickPickItem)[]> {
  const [all, citing] = await Promise.all([
    backend.call(folder, "findStatements", {}),
    backend.call(folder, "findStatements", { citing: path }),
  ]);
  const citingIds = new Set(citing.statements.map(({ id }) => id));
  const others = all.statements.filter(({ id }) => !citingIds.has(id));
  const group = (label: string, statements: FoundStatement[]): vscode.QuickPickItem[] =>
    statements.length === 0 ? [] : [{ label, kind: vscode.QuickPickItemKind.Separator }, ...statements.map(statementChoice)];
  // Each list has its changed statements first.
  return [...group(t("citing this file"), citing.statements), ...group(t("other statements"), others)];
}
