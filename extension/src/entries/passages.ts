import * as vscode from "vscode";
import type { Backend } from "../backend/backend";
import { uriOf } from "../backend/places";
import type { Commands } from "../ui/commands";
import { openEntry } from "./opening";

/** Some lines of a file, or of an entry's content. They count from 1. */
export interface Passage {
  file?: string;
  entry_id?: string;
  line: number;
  column?: number;
  end_line?: number;
}

export function passageCommands(backend: Backend): Commands {
  return { openPassage: (folder, passage) => openPassage(backend, folder as string, passage as Passage) };
}

/** What a click on a passage's row runs. */
export function openPassageCommand(folder: string, passage: Passage): vscode.Command {
  return { title: vscode.l10n.t("Open"), command: "freshet.openPassage", arguments: [folder, passage] };
}

/** Puts the cursor at a passage of a file, and selects it if it has an end. An entry is short, and opens whole. */
export async function openPassage(backend: Backend, folder: string, passage: Passage): Promise<void> {
  const { file, entry_id = "", line, column = 1, end_line } = passage;
  if (!file) return openEntry(backend, { folder, id: entry_id });
  const document = await vscode.workspace.openTextDocument(await uriOf(backend, folder, file));
  const start = new vscode.Position(Math.max(line - 1, 0), unitsBefore(document.getText().split("\n")[line - 1] ?? "", column));
  const end = end_line ? new vscode.Position(end_line - 1, Number.MAX_SAFE_INTEGER) : start;
  await vscode.window.showTextDocument(document, { selection: document.validateRange(new vscode.Range(start, end)) });
}

/** The backend's columns count characters, and VS Code's count UTF-16 units, of which an emoji has two. */
function unitsBefore(line: string, column: number): number {
  return [...line].slice(0, Math.max(column - 1, 0)).join("").length;
}
