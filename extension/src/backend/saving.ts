import * as vscode from "vscode";
import type { SaveParams } from "../../../shared/protocol";

/** Saves a tab that had no unsaved text until the backend edited it. */
export async function saveTab({ uri }: SaveParams): Promise<void> {
  const address = vscode.Uri.parse(uri).toString();
  await vscode.workspace.textDocuments.find((document) => document.uri.toString() === address)?.save();
}
