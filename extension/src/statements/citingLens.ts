import * as vscode from "vscode";
import type { FoundStatement } from "../../../shared/protocol";
import type { Backend } from "../backend/backend";
import { openPassage } from "../entries/passages";
import type { Commands } from "../ui/commands";
import { FileLens } from "../views/fileLens";
import { statementChoice } from "./rows";

const { t } = vscode.l10n;

/** Counts the statements that cite a file, and lists them. */
export class CitingLens extends FileLens {
  constructor(backend: Backend) {
    super(backend);
    // A save, or a change on disk, may have broken a citation.
    this.subscriptions.push(
      vscode.workspace.onDidChangeTextDocument(({ document }) => !document.isDirty && this.forget(document)),
    );
  }

  commands(): Commands {
    return { showCiting: (folder, statements) => this.list(folder as string, statements as FoundStatement[]) };
  }

  protected async load(folder: string, file: string): Promise<vscode.Command | undefined> {
    const { statements } = await this.backend.call(folder, "findStatements", { citing: file });
    if (statements.length === 0) return undefined;
    const count = statements.length === 1 ? t("cited by 1 statement") : t("cited by {0} statements", statements.length);
    const changed = statements.filter(({ state }) => state === "changed").length;
    const title = changed === 0 ? count : t("{0}, {1} to review", count, changed);
    return { title, command: "freshet.showCiting", arguments: [folder, statements] };
  }

  private async list(folder: string, statements: FoundStatement[]): Promise<void> {
    const title = t("Statements that cite this file");
    const picked = await vscode.window.showQuickPick(statements.map(statementChoice), { title, matchOnDetail: true });
    if (picked) await openPassage(this.backend, folder, picked.statement);
  }
}
