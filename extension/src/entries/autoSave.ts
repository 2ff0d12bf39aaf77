import * as vscode from "vscode";
import type { EntryFiles } from "./entryFiles";
import { openDocument } from "./uris";

/**
 * VS Code stops Auto Save for a tab once a save has failed, and a pause in the middle of a field is enough for that.
 * This saves such a tab as soon as its text has changed and has no fault, which starts Auto Save again.
 */
export function resumeAutoSave(files: EntryFiles): vscode.Disposable {
  const isMended = (document: vscode.TextDocument): boolean => {
    const refused = files.refusedText(document.uri);
    const diagnostics = vscode.languages.getDiagnostics(document.uri);
    const hasFault = diagnostics.some(
      ({ source, severity }) => source === "freshet" && severity === vscode.DiagnosticSeverity.Error,
    );
    return refused !== undefined && refused !== document.getText() && !hasFault;
  };
  return vscode.languages.onDidChangeDiagnostics(({ uris }) => {
    for (const document of uris.map(openDocument)) {
      if (document?.isDirty && autoSaveOf(document) === "afterDelay" && isMended(document)) void document.save();
    }
  });
}

export function autoSaveOf(document: vscode.TextDocument): string {
  return vscode.workspace.getConfiguration("files", document).get("autoSave", "off");
}
