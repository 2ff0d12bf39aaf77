import * as vscode from "vscode";
import { allTabs, uriOfTab } from "../entries/uris";

const previewScheme = "freshet-preview";

/** Read-only texts, for the two sides of a change that has not been made yet. */
export class Previews implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private readonly registration = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(previewScheme, {
      provideTextDocumentContent: (uri) => this.texts.get(uri.toString()),
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => this.texts.delete(uri.toString())),
  );

  constructor() {
    // Those that a reload has brought back have lost their texts.
    void vscode.window.tabGroups.close(
      allTabs().filter((tab) => uriOfTab(tab)?.scheme === previewScheme),
      true,
    );
  }

  dispose(): void {
    this.registration.dispose();
  }

  /** `name` is what the person sees. `key` must differ whenever the text does, since VS Code keeps what it has read. */
  add(name: string, key: string, text: string): vscode.Uri {
    const uri = vscode.Uri.from({ scheme: previewScheme, path: `/${name}`, query: key });
    this.texts.set(uri.toString(), text);
    return uri;
  }
}
