import * as vscode from "vscode";
import type { Commands } from "../ui/commands";
import type { Row } from "./rows";

// A key, unlike a menu, does not tell its command which row it is for, and the API has only the selection, which the arrows
// leave behind. So each keybinding has as its `args` what VS Code gives a view's own buttons, which arrives as the focused row.

const opening = ["freshet.openRow", "freshet.openPassage", "freshet.showCitedChanges"];

/** As in the Explorer, a click leaves the focus in the tree, and Enter takes it to the text. */
export const keyCommands: Commands = {
  openFocused: async (target) => {
    await vscode.commands.executeCommand("list.select");
    const command = (target as Partial<Row> | undefined)?.item?.command;
    if (!command || !opening.includes(command.command)) return;
    // Selecting has begun to open it, and gives nothing to wait for.
    await vscode.commands.executeCommand(command.command, ...(command.arguments ?? []));
    await vscode.commands.executeCommand("workbench.action.focusActiveEditorGroup");
  },
};

/** The focused row, or the whole selection if that row is part of it. */
export function focusedRows(target: unknown, selection: readonly Row[]): readonly Row[] {
  // A person's own keybinding may have no `args`.
  const row = (target as Row | undefined) ?? selection[0];
  if (!row) return [];
  return selection.some(({ item }) => item.id === row.item?.id) ? selection : [row];
}

export async function runOnFocused(command: string, target: unknown, selection: readonly Row[]): Promise<void> {
  const rows = focusedRows(target, selection);
  if (rows.length > 0) await vscode.commands.executeCommand(command, target ?? rows[0], rows);
}
