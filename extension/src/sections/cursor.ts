import * as vscode from "vscode";
import type { OutlinedSection } from "../../../shared/protocol";
import type { Backend } from "../backend/backend";
import { leadOf } from "../backend/folders";
import { activeEntry } from "../entries/uris";
import { setContext } from "../ui/commands";
import { Latest } from "../ui/latest";
import type { SubjectRef } from "./subjects";
import { outlineOf } from "./tabs";

const restMs = 150;

interface Cursor {
  subject: SubjectRef | undefined;
  isInInstructions: boolean;
}

/** The entry in the active tab, or else the section that the cursor is in. */
export async function activeSubject(backend: Backend): Promise<SubjectRef | undefined> {
  return (await findCursor(backend)).subject;
}

async function findCursor(backend: Backend): Promise<Cursor> {
  const entry = activeEntry();
  const editor = vscode.window.activeTextEditor;
  const own = editor && folderFor(editor.document.uri);
  if (entry || !editor || !own) return { subject: entry, isInInstructions: false };
  const folder = await leadOf(backend, own);
  const outline = await outlineOf(backend, folder, editor.document).catch(() => []); // the views say what is wrong
  const section = sectionOn(outline, editor.selection.active.line + 1);
  return { subject: section && { folder, id: section.id, version_id: section.version_id }, isInInstructions: outline.length > 0 };
}

/** A window on part of a repository also has the sections of files above it. */
export function folderFor(uri: vscode.Uri): string | undefined {
  const holds = ({ uri: folder }: vscode.WorkspaceFolder): boolean =>
    folder.path.startsWith(vscode.Uri.joinPath(uri, "..").path.replace(/\/?$/, "/"));
  return (vscode.workspace.getWorkspaceFolder(uri) ?? vscode.workspace.workspaceFolders?.find(holds))?.uri.fsPath;
}

/** The blank line after a section counts as part of it, and a file that is one section also has its front matter in it. */
function sectionOn(outline: OutlinedSection[], line: number): OutlinedSection | undefined {
  if (outline.length === 1) return outline[0];
  return outline.findLast((section) => section.line <= line && line <= section.end_line + 1);
}

/** Calls `changed` when another subject becomes the active one, and tells the menus whether that is a section. */
export function watchActiveSubject(backend: Backend, changed: () => void): vscode.Disposable {
  const looks = new Latest();
  let last: Cursor = { subject: undefined, isInInstructions: false };
  let resting: NodeJS.Timeout | undefined;

  const look = async (): Promise<void> => {
    const isLatest = looks.begin();
    const now = await findCursor(backend);
    if (!isLatest()) return;
    const isSame = now.subject?.id === last.subject?.id && now.subject?.folder === last.subject?.folder;
    last = now;
    setContext("isInSection", now.isInInstructions && now.subject !== undefined);
    if (!isSame) changed();
  };
  // The cursor's place matters only in an instruction file, and only once it has stopped.
  const lookAtRest = (): void => {
    clearTimeout(resting);
    if (last.isInInstructions) resting = setTimeout(look, restMs);
  };

  void look();
  return vscode.Disposable.from(
    vscode.window.tabGroups.onDidChangeTabs(look),
    vscode.window.tabGroups.onDidChangeTabGroups(look),
    vscode.window.onDidChangeActiveTextEditor(look),
    vscode.window.onDidChangeTextEditorSelection(lookAtRest),
    backend.onDidChange(look),
    new vscode.Disposable(() => clearTimeout(resting)),
  );
}
