import * as vscode from "vscode";
import type { Backend } from "../backend/backend";
import { uriOf } from "../backend/places";
import type { Commands } from "../ui/commands";
import { keepingFocus, openEntry } from "./opening";
import { openDocument, tabsOf, uriOfTab } from "./uris";

/** Some lines of a file, or of an entry's content. They count from 1. */
export interface Passage {
  file?: string;
  entry_id?: string;
  line: number;
  column?: number;
  end_line?: number;
  /** Is set if it is in an entry's front matter instead. */
  field?: string;
  /** What is written there, by which it is found in a tab with unsaved text. */
  text?: string;
  /** A finding's stale words, by which it is found if its own line has been edited. */
  ref?: string;
}

export function passageCommands(backend: Backend): Commands {
  return { openPassage: (folder, passage) => openPassage(backend, folder as string, passage as Passage, keepingFocus) };
}

/** What a click on a passage's row runs. */
export function openPassageCommand(folder: string, passage: Passage): vscode.Command {
  return { title: vscode.l10n.t("Open"), command: "freshet.openPassage", arguments: [folder, passage] };
}

/** Puts the cursor at a passage, and selects it if it has an end. */
export async function openPassage(
  backend: Backend,
  folder: string,
  passage: Passage,
  options: vscode.TextDocumentShowOptions = {},
): Promise<void> {
  const { file, entry_id: id = "", field } = passage;
  if (file) {
    const document = await vscode.workspace.openTextDocument(await uriOf(backend, folder, file));
    const lines = document.getText().split(/\r?\n/);
    const selection = rangeOf(passage, lines, document.isDirty ? linesMoved(passage, lines) : 0);
    await vscode.window.showTextDocument(document, { ...options, selection });
    return;
  }
  const tab = uriOfTab(tabsOf({ folder, id })[0]);
  const draft = tab && openDocument(tab);
  const text = draft?.isDirty ? draft.getText() : (await backend.call(folder, "readDocument", { id })).text;
  const lines = text.split(/\r?\n/);
  // A blank line follows the front matter.
  const contentStart = lines.indexOf("---", 1) + 2;
  const fieldLine = lines.slice(0, contentStart).findIndex((line) => line.startsWith(`${field}:`));
  const moved = draft?.isDirty ? linesMoved(passage, lines.slice(contentStart)) : 0;
  const selection = field ? rangeOf({ line: fieldLine + 1 }, lines) : rangeOf(passage, lines, contentStart + moved);
  await openEntry(backend, { folder, id }, { ...options, selection });
}

/** How far down unsaved edits have moved a passage: to the nearest line that has its first one. */
function linesMoved({ line, text = "", ref = "" }: Passage, lines: string[]): number {
  const [first = ""] = text.split(/\r?\n/);
  const words = first && lines.some((each) => each.includes(first)) ? first : ref;
  const moves = lines.flatMap((each, index) => (each.includes(words) ? index + 1 - line : []));
  return moves.sort((a, b) => Math.abs(a) - Math.abs(b))[0] ?? 0;
}

function rangeOf({ line, column = 1, end_line }: Passage, lines: string[], linesAbove = 0): vscode.Range {
  const first = linesAbove + Math.max(line - 1, 0);
  const start = new vscode.Position(first, unitsBefore(lines[first] ?? "", column));
  if (!end_line) return new vscode.Range(start, start);
  const last = linesAbove + end_line - 1;
  return new vscode.Range(start, new vscode.Position(last, lines[last]?.length ?? 0));
}

/** The backend's columns count characters, and VS Code's count UTF-16 units, of which an emoji has two. */
function unitsBefore(line: string, column: number): number {
  return [...line].slice(0, Math.max(column - 1, 0)).join("").length;
}
