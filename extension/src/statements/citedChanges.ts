import { posix } from "node:path";
import * as vscode from "vscode";
import type { CitedChange, CitedChanges } from "../../../shared/protocol";
import type { Backend } from "../backend/backend";
import { keepingFocus } from "../entries/opening";
import { openPassage } from "../entries/passages";
import { allTabs, uriOfTab } from "../entries/uris";
import { type Commands, chosenRow } from "../ui/commands";
import { fileName, messageOf } from "../ui/text";
import { watchDisk } from "../views/disk";
import { placeOfStatement, type StatementRef, type StatementRow } from "./rows";

const { t } = vscode.l10n;
const citedScheme = "freshet-cited";

type Side = "before" | "after";

/** The diff of a changed statement: the lines that it cited, and what stands there now. It follows the disk, as Still True does. */
export class CitedChangesDiff implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly backend: Backend) {
    const reload = (): void => {
      for (const { uri } of vscode.workspace.textDocuments) if (uri.scheme === citedScheme) this.changed.fire(uri);
    };
    this.subscriptions = vscode.Disposable.from(
      vscode.workspace.registerTextDocumentContentProvider(citedScheme, this),
      backend.onDidChange(reload),
      watchDisk(reload),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  commands(): Commands {
    return {
      showCitedChanges: (target) => show(target as StatementRow),
      openStatement: async (target) => {
        const { folder, statement } = chosenRow<StatementRef>(statementInDiff(target) ?? target);
        const found = await this.backend.call(folder, "citedChanges", { id: statement.id });
        await openPassage(this.backend, folder, found.statement);
      },
    };
  }

  async provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    const { folder, statement } = refOf(uri);
    const side = new URLSearchParams(uri.query).get("side") as Side;
    return this.backend.call(folder, "citedChanges", { id: statement.id }).then((found) => sideOf(found, side), messageOf);
  }
}

async function show({ folder, statement }: StatementRow): Promise<void> {
  const name = fileName(posix.basename(statement.file ?? statement.entry_title ?? ""));
  const sides = ["before", "after"].map((side) => {
    const query = new URLSearchParams({ folder, id: statement.id, side }).toString();
    return vscode.Uri.from({ scheme: citedScheme, path: `/${name}.md`, query });
  });
  const title = t("{0} (verified ↔ now)", posix.basename(placeOfStatement(statement)));
  await vscode.commands.executeCommand("vscode.diff", ...sides, title, keepingFocus);
}

function refOf(uri: vscode.Uri): StatementRef {
  const query = new URLSearchParams(uri.query);
  return { folder: query.get("folder") ?? "", statement: { id: query.get("id") ?? "" } };
}

/** The statement of the diff whose button was clicked, or from the palette that of the active one. */
export function statementInDiff(target: unknown): StatementRef | undefined {
  const uri = target ?? uriOfTab(vscode.window.tabGroups.activeTabGroup.activeTab);
  return uri instanceof vscode.Uri && uri.scheme === citedScheme ? refOf(uri) : undefined;
}

export async function closeDiffOf({ folder, statement }: StatementRef): Promise<void> {
  const tabs = allTabs().filter((tab) => {
    const shown = statementInDiff(uriOfTab(tab) ?? tab);
    return shown?.folder === folder && shown.statement.id === statement.id;
  });
  await vscode.window.tabGroups.close(tabs, true);
}

/** Both sides start with the statement, so that the question and its evidence are read together. */
function sideOf({ statement, changes }: CitedChanges, side: Side): string {
  const quote = statement.text.replace(/^/gm, "> ");
  const places = changes.map((change) => `## ${change.cite}\n\n${codeOf(change, side)}`);
  if (places.length === 0) places.push(t("No code that it cites differs now."));
  return `${[quote, ...places].join("\n\n")}\n`;
}

function codeOf(change: CitedChange, side: Side): string {
  const code = change[side].trimEnd();
  if (code === "") return side === "before" ? whyUnknown(change) : t("This is gone.");
  // The sides share a fence, which must be longer than any in the code.
  const runs = `${change.before}\n${change.after}`.match(/`+/g) ?? [];
  const fence = "`".repeat(Math.max(2, ...runs.map(({ length }) => length)) + 1);
  const language = /\.(\w+):[\d-]+$/.exec(change.cite)?.[1] ?? "";
  return `${fence}${language}\n${code}\n${fence}`;
}

function whyUnknown({ cite }: CitedChange): string {
  if (cite.endsWith("/")) return t("It had other names in it, which the record does not keep.");
  return t("Git's history does not have what was verified.");
}
