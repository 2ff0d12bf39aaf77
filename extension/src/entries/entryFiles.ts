import * as vscode from "vscode";
import type { Changed, Document, Entry } from "../../../shared/protocol";
import { type Backend, codeOf } from "../backend/backend";
import { isSection } from "../sections/subjects";
import { inert, messageOf, unixLines } from "../ui/text";
import { addressOf, allTabs, type EntryAddress, entryScheme, openDocument, uriOfTab } from "./uris";

/** A save that was refused because the entry had changed since the tab's text was loaded. */
export interface SaveConflict {
  uri: vscode.Uri;
  address: EntryAddress;
  current: Document;
}

/**
 * Shows entries as Markdown files.
 *
 * Each tab remembers the version that its text came from, and the backend refuses a save from any
 * other. VS Code's own check would not do: it lets a save through when the two texts have the same size.
 */
export class EntryFiles implements vscode.FileSystemProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  readonly onDidChangeFile = this.changed.event;
  private readonly conflicted = new vscode.EventEmitter<SaveConflict>();
  readonly onDidConflict = this.conflicted.event;
  private readonly saved = new vscode.EventEmitter<{ folder: string; entry: Entry }>();
  /** Fires when a save has made a version. */
  readonly onDidSave = this.saved.event;
  /** What was last read for each tab. VS Code may read without loading, so this is not yet the tab's base. */
  private readonly lastRead = new Map<string, Document>();
  private readonly refused = new Map<string, string>();
  /** The tabs whose base this window has set or looked at. Any other with unsaved text is from before a reload. */
  private readonly known = new Set<string>();
  private readonly subscriptions: vscode.Disposable;

  /** Bases are kept in `state`, because unsaved text outlasts the window. */
  constructor(
    private readonly backend: Backend,
    private readonly state: vscode.Memento,
  ) {
    this.subscriptions = vscode.Disposable.from(
      vscode.workspace.registerFileSystemProvider(entryScheme, this, { isCaseSensitive: true }),
      vscode.workspace.onDidOpenTextDocument((document) => this.noticeLoad(document)),
      vscode.workspace.onDidChangeTextDocument(({ document }) => this.noticeLoad(document)),
      vscode.workspace.onDidCloseTextDocument((document) => this.forget(document)),
      vscode.window.tabGroups.onDidChangeTabs(() => this.findOldConflicts()),
      backend.onDidChange((change) => this.announce(change)),
    );
    void this.findOldConflicts();
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  async stat(uri: vscode.Uri): Promise<vscode.FileStat> {
    const address = addressOf(uri);
    if (!address) throw vscode.FileSystemError.FileNotFound(uri);
    // A constant size keeps VS Code from offering to overwrite; the version as the time makes it reload.
    const stat = { type: vscode.FileType.File, ctime: 0, size: 1 };
    if (address.version !== undefined) return { ...stat, mtime: 1, permissions: vscode.FilePermission.Readonly };
    const { entry } = await this.read(uri, address);
    // A section is edited in its file, and has a tab here only to show what was deleted.
    const isLocked = isSection(entry) || (entry.archived && !openDocument(uri)?.isDirty);
    return { ...stat, mtime: entry.version, ...(isLocked ? { permissions: vscode.FilePermission.Readonly } : {}) };
  }

  async readFile(uri: vscode.Uri): Promise<Uint8Array> {
    const address = addressOf(uri);
    if (!address) throw vscode.FileSystemError.FileNotFound(uri);
    if (address.version === 0) return new Uint8Array();
    const read = await this.read(uri, address);
    if (address.version === undefined) {
      this.lastRead.set(uri.toString(), read);
      const document = openDocument(uri);
      if (document) this.noticeLoad(document);
    }
    // A section has no fields to edit, and front matter would look like part of its file.
    const { entry } = read;
    return new TextEncoder().encode(isSection(entry) ? `# ${entry.title}\n\n${entry.content?.trimEnd() ?? ""}\n` : read.text);
  }

  async writeFile(uri: vscode.Uri, content: Uint8Array): Promise<void> {
    const address = addressOf(uri);
    if (!address || address.version !== undefined) throw vscode.FileSystemError.NoPermissions(uri);
    // With no known base there is no telling whose edits a save would replace, so it is a conflict.
    const base = this.state.get<string>(baseKey(uri), "unknown");
    const text = new TextDecoder().decode(content);
    this.refused.delete(uri.toString());
    try {
      const saved = await this.backend.call(address.folder, "saveDocument", { id: address.id, text, expected_version_id: base });
      this.lastRead.delete(uri.toString());
      await this.rebase(uri, saved.version_id);
      if (saved.changed) this.saved.fire({ folder: address.folder, entry: saved });
    } catch (error) {
      if (codeOf(error) !== "conflict") {
        this.refused.set(uri.toString(), text);
        throw new Error(inert(messageOf(error)));
      }
      const current = await this.read(uri, address);
      this.conflicted.fire({ uri, address, current });
      throw new Error(vscode.l10n.t("The entry was changed elsewhere. Your text is still in its tab."));
    }
  }

  /** The text of a tab's last save, if that failed and was no conflict. */
  refusedText(uri: vscode.Uri): string | undefined {
    return this.refused.get(uri.toString());
  }

  /** Saves a tab's text after a version that the person has now seen. */
  async saveOver(document: vscode.TextDocument, seen: Entry): Promise<void> {
    const folder = addressOf(document.uri)?.folder ?? "";
    const restore = { id: seen.id, restore: true, expected_version_id: seen.version_id };
    // If the entry has moved on yet again, the save below is refused and reviewed like the first.
    const base = await this.backend.call(folder, "updateEntry", restore).catch(() => seen);
    await this.rebase(document.uri, base.version_id);
    await document.save();
  }

  /** Unsaved text outlasts a reload, and so must its conflict. */
  private async findOldConflicts(): Promise<void> {
    for (const tab of allTabs()) {
      const uri = uriOfTab(tab);
      const address = addressOf(uri);
      if (!tab.isDirty || !uri || !address || this.known.has(uri.toString())) continue;
      this.known.add(uri.toString());
      const current = await this.read(uri, address).catch(() => undefined); // its next save says why
      if (current && current.entry.version_id !== this.state.get(baseKey(uri))) this.conflicted.fire({ uri, address, current });
    }
  }

  private async rebase(uri: vscode.Uri, versionId: string): Promise<void> {
    this.known.add(uri.toString());
    await this.state.update(baseKey(uri), versionId);
  }

  private async read(uri: vscode.Uri, { folder, ...params }: EntryAddress): Promise<Document> {
    try {
      return await this.backend.call(folder, "readDocument", params);
    } catch (error) {
      throw codeOf(error) === "not_found" ? vscode.FileSystemError.FileNotFound(uri) : new Error(inert(messageOf(error)));
    }
  }

  private noticeLoad(document: vscode.TextDocument): void {
    const read = this.lastRead.get(document.uri.toString());
    if (read && unixLines(read.text) === unixLines(document.getText())) {
      void this.rebase(document.uri, read.entry.version_id);
    }
  }

  private forget(document: vscode.TextDocument): void {
    // A change of language also closes a document, and then opens it again.
    if (!addressOf(document.uri) || !document.isClosed || document.isDirty) return;
    this.lastRead.delete(document.uri.toString());
    this.refused.delete(document.uri.toString());
    void this.state.update(baseKey(document.uri), undefined);
  }

  private announce({ folder, changes, incomplete }: Changed): void {
    const affected = vscode.workspace.textDocuments.filter(({ uri }) => {
      const address = addressOf(uri);
      return address?.folder === folder && (incomplete || changes.some(({ id }) => id === address.id));
    });
    this.changed.fire(affected.map(({ uri }) => ({ type: vscode.FileChangeType.Changed, uri })));
  }

  watch(): vscode.Disposable {
    return vscode.Disposable.from(); // every open entry is watched already
  }

  readDirectory(): [string, vscode.FileType][] {
    return [];
  }

  createDirectory(): void {
    // The folder in an entry's URI is only its id, so there is nothing to make.
  }

  delete(uri: vscode.Uri): void {
    throw vscode.FileSystemError.NoPermissions(uri);
  }

  rename(uri: vscode.Uri): void {
    throw vscode.FileSystemError.NoPermissions(uri);
  }
}

function baseKey(uri: vscode.Uri): string {
  return `base:${uri.toString()}`;
}
