import * as vscode from "vscode";
import type { Entry } from "../../../shared/protocol";
import { type Backend, codeOf } from "../backend/backend";
import { fileOf, isSection } from "../sections/subjects";
import { unsavedAmong, withUnsavedNote } from "../sections/tabs";
import { offer, setContext } from "../ui/commands";
import { named } from "../ui/labels";
import { inEachFolder } from "./parts";
import { spanOf } from "./undo";

const { t } = vscode.l10n;
const stateKey = "deletions";
const mostKept = 20;

/** An entry or a section as a delete left it. It has none of the text, which a purge must be able to destroy. */
interface Deleted {
  folder: string;
  id: string;
  version: number;
  version_id: string;
  file: string | undefined;
  at?: number;
}

/** All that one delete took. */
export type Deletion = Deleted[];

type Standing = "deleted" | "back" | "deletedAgain" | "purged";

export function deletedOf(folder: string, entry: Entry): Deleted {
  return { folder, id: entry.id, version: entry.version, version_id: entry.version_id, file: fileOf(entry), at: Date.now() };
}

/** The deletes made in this window that can still be undone. They are kept in `state`, to outlast a reload. */
export class Deletions {
  constructor(
    private readonly backend: Backend,
    private readonly state: vscode.Memento,
  ) {
    setContext("canUndoDelete", this.all().length > 0);
  }

  add(deletion: Deletion): Promise<void> {
    return this.keep([...this.all(), deletion].slice(-mostKept));
  }

  /** When the latest was made. */
  lastAt(): number {
    return this.all().at(-1)?.[0]?.at ?? 0;
  }

  async undoLast(): Promise<void> {
    const last = this.all().at(-1);
    if (!last) return offer(t("There is no delete to undo."));
    await this.undo(last);
  }

  /** Restores what is still as that delete left it, and says what became of the rest. */
  async undo(deletion: Deletion): Promise<void> {
    let left = deletion;
    try {
      const { done, failures } = await inEachFolder(deletion, async (folder, own) => {
        const report = await this.undoIn(folder, own);
        left = left.filter((deleted) => deleted.folder !== folder);
        return report;
      });
      offer([...done, ...failures].join(" "));
    } catch (error) {
      // One that is refused must not bar the way to the others. Once those are back, it may fit again.
      const canRetry = ["offline", "busy", "auth_required"].includes(codeOf(error) ?? "");
      if (!canRetry) await this.keep([deletion, ...this.allBut(deletion)]);
      throw error;
    }
    await this.keep(left.length > 0 ? [...this.allBut(deletion), left] : this.allBut(deletion));
  }

  private async undoIn(folder: string, own: Deletion): Promise<string> {
    const found = await Promise.all(own.map((deleted) => this.lookUp(deleted)));
    const having = (wanted: Standing): (Deleted & { title?: string })[] => found.filter(({ standing }) => standing === wanted);
    const [deleted, back, deletedAgain, purged] = [having("deleted"), having("back"), having("deletedAgain"), having("purged")];
    const spans = deleted.map((each) => spanOf({ ...each, isDeletion: true }));
    const restored = spans.length > 0 ? await this.backend.call(folder, "undoChanges", { spans }) : undefined;
    const files = deleted.map(({ file }) => file);
    const report = [
      restored ? t("Restored {0}.", named(restored.entries)) : t("Nothing was restored."),
      back.length > 0 && t("Back already: {0}.", named(back)),
      deletedAgain.length > 0 && t("Restored and deleted again since, so left in the archive: {0}.", named(deletedAgain)),
      purged.length > 0 && t("Gone for good: {0}.", purged.length),
      ...(restored?.notes ?? []),
    ];
    return withUnsavedNote(report.filter(Boolean).join(" "), await unsavedAmong(this.backend, folder, files));
  }

  private async lookUp(deleted: Deleted): Promise<Deleted & { standing: Standing; title?: string }> {
    const { folder, id } = deleted;
    if (isSection(deleted) && (await this.isSectionOut(deleted))) return { ...deleted, standing: "deleted" };
    try {
      const { archived, version, title } = await this.backend.call(folder, "getEntry", { id });
      const whenArchived = version === deleted.version ? "deleted" : "deletedAgain";
      return { ...deleted, title, standing: archived ? whenArchived : "back" };
    } catch (error) {
      if (codeOf(error) !== "not_found") throw error;
      return { ...deleted, standing: "purged" };
    }
  }

  /** A section's id may have passed to its namesake, and one that left only its tab is still on disk. */
  private async isSectionOut({ folder, id, version_id, file }: Deleted): Promise<boolean> {
    if ((await unsavedAmong(this.backend, folder, [file])).length > 0) return true;
    const { sections = [] } = await this.backend.call(folder, "listEntries", { archived: true, path: `/${file}` });
    return sections.some((section) => section.id === id && section.version_id === version_id);
  }

  private all(): Deletion[] {
    return this.state.get(stateKey, []);
  }

  private allBut(deletion: Deletion): Deletion[] {
    return this.all().filter((each) => JSON.stringify(each) !== JSON.stringify(deletion));
  }

  private async keep(deletions: Deletion[]): Promise<void> {
    await this.state.update(stateKey, deletions);
    setContext("canUndoDelete", deletions.length > 0);
  }
}
