import * as vscode from "vscode";
import type { AppliedFixes, FixPreview } from "../../../shared/protocol";
import type { Backend } from "../backend/backend";
import { chooseFolder } from "../entries/targets";
import { allTabs } from "../entries/uris";
import { unsavedAmong, withUnsavedNote } from "../sections/tabs";
import { type Commands, offer, offerToTakeBack, setContext, withProgress } from "../ui/commands";
import { fileName } from "../ui/text";
import { Previews } from "./previews";

const { t } = vscode.l10n;

/** Fixes that are on show in a diff, and wait for the person to agree. */
interface Proposal {
  folder: string;
  preview: FixPreview;
  /** Is set once the person has agreed, since the toast that asks outlasts an answer on the diff. */
  isAccepted?: boolean;
}

/**
 * Fix All shows every change, makes them when the person agrees, and offers to take them back.
 * A toast is gone in seconds, so they can also agree on the diff, and from the palette while that is active.
 */
export class FixAll implements vscode.Disposable {
  private readonly previews = new Previews();
  private waiting: Proposal | undefined;
  private readonly subscriptions = vscode.Disposable.from(
    this.previews,
    vscode.window.tabGroups.onDidChangeTabs(() => this.tellMenus()),
    vscode.window.tabGroups.onDidChangeTabGroups(() => this.tellMenus()),
  );

  constructor(private readonly backend: Backend) {}

  dispose(): void {
    this.subscriptions.dispose();
  }

  commands(): Commands {
    return {
      fixAll: (target) => this.propose(target),
      acceptFixAll: async () => {
        if (this.waiting) await this.accept(this.waiting);
      },
    };
  }

  private async propose(target: unknown): Promise<void> {
    const folder = await chooseFolder(this.backend, target);
    if (!folder) return;
    const preview = await withProgress(
      t("Checking instruction files and entries…"),
      this.backend.call(folder, "previewFixes", {}),
    );
    if (preview.findings === 0) return offer([t("No finding has a fix to make now."), ...leftNotes(preview)].join(" "));
    await showChanges(this.previews, preview);
    const proposal = { folder, preview };
    this.waiting = proposal;
    this.tellMenus();
    const question = t("Make these changes? Findings that they fix: {0}.", preview.findings);
    offer([withArchiveNote(question, preview), ...leftNotes(preview)].join(" "), { [t("Fix All")]: () => this.accept(proposal) });
  }

  private async accept(proposal: Proposal): Promise<void> {
    if (proposal.isAccepted) return;
    const { folder, preview } = proposal;
    proposal.isAccepted = true;
    this.waiting = undefined;
    await closeChanges();
    const applied = await this.backend.call(folder, "applyFixes", { reviewed: preview.token }).catch((error: unknown) => {
      proposal.isAccepted = false;
      throw error;
    });
    await reportFixes(this.backend, folder, applied, t("Findings fixed: {0}.", preview.findings), leftNotes(preview));
  }

  private tellMenus(): void {
    const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
    setContext("showsFixes", this.waiting !== undefined && tab !== undefined && showsChanges(tab));
  }
}

/** The diff can show such an entry only as emptied. */
function withArchiveNote(message: string, { texts }: FixPreview): string {
  const archived = texts.filter(({ file, after }) => !file && after === "").length;
  return archived === 0
    ? message
    : `${message} ${t("Entries that go to the archive, since a file has their text: {0}.", archived)}`;
}

function leftNotes({ left, waiting_for_merge }: FixPreview): string[] {
  const notes = left > 0 ? [t("Left in Needs Attention, with no fix: {0}.", left)] : [];
  if (waiting_for_merge > 0) notes.push(t("Left in entries until the change is merged: {0}.", waiting_for_merge));
  return notes;
}

async function showChanges(previews: Previews, { texts, token }: FixPreview): Promise<void> {
  const changes = texts.map(({ file, entry_title = "", before, after }, index) => {
    const name = file ?? `${fileName(entry_title)}.md`;
    const left = previews.add(name, `${token}-${index}-before`, before);
    const right = previews.add(name, `${token}-${index}-after`, after);
    return [right, left, right];
  });
  // An earlier preview could not be told from this one.
  await closeChanges();
  await vscode.commands.executeCommand("vscode.changes", t("Fixes to Make"), changes);
}

async function closeChanges(): Promise<void> {
  await vscode.window.tabGroups.close(allTabs().filter(showsChanges));
}

/** The API has no type for a tab of several diffs, so it is known by its title. */
function showsChanges(tab: vscode.Tab): boolean {
  return !(tab.input instanceof vscode.TabInputText) && tab.label.startsWith(t("Fixes to Make"));
}

export async function reportFixes(
  backend: Backend,
  folder: string,
  applied: AppliedFixes,
  report: string,
  notes: string[] = [],
): Promise<void> {
  const files = applied.files.map(({ file }) => file);
  const unsaved = await unsavedAmong(backend, folder, files);
  offerToTakeBack([withUnsavedNote(report, unsaved), ...notes].join(" "), {
    [t("Undo")]: () => backend.call(folder, "undoFixes", applied),
  });
}
