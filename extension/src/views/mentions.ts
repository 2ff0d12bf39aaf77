import * as vscode from "vscode";
import type { Mention } from "../../../shared/protocol";
import type { Backend } from "../backend/backend";
import { openPassage } from "../entries/passages";
import { type Commands, isOn } from "../ui/commands";
import { oneLine } from "../ui/text";

const { t } = vscode.l10n;

/** A CodeLens at the top of a file, which lists the passages that name it. */
export class MentionsLens implements vscode.CodeLensProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeCodeLenses = this.changed.event;
  private readonly subscriptions: vscode.Disposable;
  /** VS Code asks again after every edit of a file, which cannot change what names it. */
  private known = new WeakMap<vscode.TextDocument, Promise<Mention[]>>();

  constructor(private readonly backend: Backend) {
    const refresh = (): void => {
      this.known = new WeakMap();
      this.changed.fire();
    };
    this.subscriptions = vscode.Disposable.from(
      vscode.languages.registerCodeLensProvider({ scheme: "file" }, this),
      vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("freshet.codeLens") && refresh()),
      backend.onDidChange(refresh),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  commands(): Commands {
    return { showMentions: (folder, mentions) => this.list(folder as string, mentions as Mention[]) };
  }

  async provideCodeLenses(document: vscode.TextDocument): Promise<vscode.CodeLens[]> {
    const folder = vscode.workspace.getWorkspaceFolder(document.uri)?.uri.fsPath;
    if (!folder || !isOn("codeLens")) return [];
    const loading = this.known.get(document) ?? this.load(folder, document.uri);
    this.known.set(document, loading);
    const mentions = await loading;
    if (mentions.length === 0) return [];
    const title = mentions.length === 1 ? t("named in 1 passage") : t("named in {0} passages", mentions.length);
    const command = { title, command: "freshet.showMentions", arguments: [folder, mentions] };
    return [new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), command)];
  }

  private async load(folder: string, uri: vscode.Uri): Promise<Mention[]> {
    try {
      return (await this.backend.call(folder, "findMentions", { file: uri.fsPath })).mentions;
    } catch {
      return []; // the views say why
    }
  }

  private async list(folder: string, mentions: Mention[]): Promise<void> {
    const items = mentions.map((mention) => ({
      label: oneLine(mention.title),
      description: mention.file ? oneLine(`${mention.file}:${mention.line}`) : t("entry"),
      detail: oneLine(mention.text, 200),
      mention,
    }));
    const title = t("Passages that name this file");
    const picked = await vscode.window.showQuickPick(items, { title, matchOnDescription: true, matchOnDetail: true });
    if (picked) await openPassage(this.backend, folder, picked.mention);
  }
}
