import * as vscode from "vscode";
import type { Counts, Gathered, Kind } from "../../../shared/protocol";
import type { Backend } from "../backend/backend";
import { type Place, placeOf } from "../backend/places";
import { openEntry } from "../entries/opening";
import { refTo, type SubjectRef, type Summary } from "../sections/subjects";
import { type Commands, isOn, offer } from "../ui/commands";
import { countsText, entryItem, total } from "../ui/labels";
import { Latest } from "../ui/latest";
import { oneLine } from "../ui/text";

const { t } = vscode.l10n;
const mostListed = 500;

/** Says what applies to a source file: in the status bar, and in one CodeLens at its top. */
export class ActiveFile implements vscode.CodeLensProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeCodeLenses = this.changed.event;
  private readonly status = vscode.window.createStatusBarItem("freshet.applies", vscode.StatusBarAlignment.Right, 50);
  private readonly subscriptions: vscode.Disposable;
  private readonly updates = new Latest();

  constructor(private readonly backend: Backend) {
    this.status.name = t("Freshet: What Applies Here");
    this.status.command = "freshet.showApplicable";
    const refresh = (): void => {
      this.changed.fire();
      void this.updateStatus();
    };
    this.subscriptions = vscode.Disposable.from(
      this.status,
      vscode.languages.registerCodeLensProvider({ scheme: "file" }, this),
      vscode.window.onDidChangeActiveTextEditor(() => this.updateStatus()),
      vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("freshet") && refresh()),
      backend.onDidChange(refresh),
    );
    void this.updateStatus();
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  commands(): Commands {
    return {
      showApplicable: async (target) => {
        const place = await placeOf(
          this.backend,
          target instanceof vscode.Uri ? target : vscode.window.activeTextEditor?.document.uri,
        );
        if (!place) return offer(t("Open a file of this window first."));
        await this.list(place);
      },
    };
  }

  async provideCodeLenses({ uri }: vscode.TextDocument): Promise<vscode.CodeLens[]> {
    const found = isOn("codeLens") ? await this.count(uri) : undefined;
    if (!found) return [];
    const command = { title: countsText(found.counts, found.flagged), command: "freshet.showApplicable", arguments: [uri] };
    return [new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), { ...command, tooltip: this.status.name })];
  }

  private async updateStatus(): Promise<void> {
    const isLatest = this.updates.begin();
    const found = isOn("statusBar") ? await this.count(vscode.window.activeTextEditor?.document.uri) : undefined;
    if (!isLatest()) return;
    if (!found) return this.status.hide();
    const summary = t("Freshet, for this file: {0}", countsText(found.counts, found.flagged));
    this.status.text = `$(book) ${total(found.counts)}${found.flagged ? ` $(warning) ${found.flagged}` : ""}`;
    this.status.tooltip = summary;
    this.status.accessibilityInformation = { label: summary };
    this.status.show();
  }

  /** Nothing is shown where nothing applies, or where it cannot be found out: the views say why. */
  private async count(uri: vscode.Uri | undefined): Promise<{ counts: Counts; flagged: number } | undefined> {
    try {
      const place = await placeOf(this.backend, uri);
      const found =
        place && (await this.backend.call(place.folder, "gatherContext", { paths: [place.path], limit: 1, count_flagged: true }));
      if (!found) return undefined;
      const counts = countWithSections(found);
      return total(counts) > 0 ? { counts, flagged: found.flagged ?? 0 } : undefined;
    } catch {
      return undefined;
    }
  }

  private async list(place: Place): Promise<void> {
    const gathered = await this.backend.call(place.folder, "gatherContext", { paths: [place.path], limit: mostListed });
    const sections = (gathered.sections ?? []).map((section) => ({ ...section, file: section.origin?.file.slice(1) ?? "" }));
    // They come by file name, and the nearest matter most.
    sections.sort((a, b) => b.node_path.length - a.node_path.length);
    const subjects: Summary[] = [...gathered.entries, ...sections];
    const whence = ({ file, node_path }: Summary): string =>
      !file && node_path === place.path ? t("placed here") : t("from {0}", file ?? node_path);
    const items: (vscode.QuickPickItem & { ref?: SubjectRef })[] = [
      ...subjects.map((entry) => ({
        ...entryItem(entry, whence(entry)),
        detail: oneLine(entry.warnings?.[0]?.message ?? entry.content ?? ""),
        ref: refTo(place.folder, entry),
      })),
      { label: "", kind: vscode.QuickPickItemKind.Separator },
      { label: t("New Memory"), iconPath: new vscode.ThemeIcon("add"), alwaysShow: true },
    ];
    const title = t("What applies to {0}", oneLine(place.path));
    const picked = await vscode.window.showQuickPick(items, { title, matchOnDescription: true, matchOnDetail: true });
    if (picked?.ref) await openEntry(this.backend, picked.ref);
    else if (picked) await vscode.commands.executeCommand("freshet.newMemory", place);
  }
}

/** The backend counts the entries, and lists every section. */
function countWithSections({ counts, sections = [] }: Gathered): Counts {
  const count = (kind: Kind): number => sections.filter((section) => section.kind === kind).length;
  return {
    rules: counts.rules + count("rule"),
    memories: counts.memories + count("memory"),
    skills: counts.skills + count("skill"),
  };
}
