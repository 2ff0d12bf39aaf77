import * as vscode from "vscode";
import type { Backend } from "../backend/backend";
import { isOn } from "../ui/commands";

/** A CodeLens at the top of a file, about the texts that refer to it. */
export abstract class FileLens implements vscode.CodeLensProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeCodeLenses = this.changed.event;
  protected readonly subscriptions: vscode.Disposable[];
  /** VS Code asks again after every edit of a file, which cannot change what refers to it. */
  private known = new WeakMap<vscode.TextDocument, Promise<vscode.Command | undefined>>();

  constructor(protected readonly backend: Backend) {
    const refresh = (): void => {
      this.known = new WeakMap();
      this.changed.fire();
    };
    this.subscriptions = [
      vscode.languages.registerCodeLensProvider({ scheme: "file" }, this),
      vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("freshet.codeLens") && refresh()),
      backend.onDidChange(refresh),
    ];
  }

  dispose(): void {
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  /** Returns nothing for a file that gets no lens. */
  protected abstract load(folder: string, file: string): Promise<vscode.Command | undefined>;

  protected forget(document: vscode.TextDocument): void {
    if (this.known.delete(document)) this.changed.fire();
  }

  async provideCodeLenses(document: vscode.TextDocument): Promise<vscode.CodeLens[]> {
    const folder = vscode.workspace.getWorkspaceFolder(document.uri)?.uri.fsPath;
    if (!folder || !isOn("codeLens")) return [];
    const loading = this.known.get(document) ?? this.load(folder, document.uri.fsPath).catch(() => undefined); // the views say why
    this.known.set(document, loading);
    const command = await loading;
    return command ? [new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), command)] : [];
  }
}
