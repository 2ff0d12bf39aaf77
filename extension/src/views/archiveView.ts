import type { Backend } from "../backend/backend";
import { type Summary, summariesOf } from "../sections/subjects";
import { kindIcon, when } from "../ui/labels";
import { oneLine } from "../ui/text";
import { entryRow, LiveTree } from "./liveTree";
import type { Row } from "./rows";
import { offlineNote } from "./teamStatus";

/** Deleted entries, and the sections that were deleted through Freshet in this worktree. */
export class ArchiveView extends LiveTree {
  constructor(backend: Backend) {
    super(backend, "freshet.archive", { canSelectMany: true, showsTimes: true });
    this.subscriptions.push(
      backend.onDidChange(() => {
        this.view.description = offlineNote(backend);
      }),
    );
  }

  protected rowsOf(folder: string): Promise<Row[]> {
    return this.paged(folder, async (limit) => {
      const list = await this.backend.call(folder, "listEntries", { archived: true, limit });
      return [summariesOf(list).map((entry) => archivedRow(folder, entry)), list.next_cursor];
    });
  }
}

function archivedRow(folder: string, entry: Summary & { updated_at?: string }): Row {
  const place = entry.file ?? entry.node_path;
  return entryRow({ folder, id: entry.id, isArchived: true }, entry.title, {
    description: oneLine(entry.updated_at ? `${place} · ${when(entry.updated_at)}` : place),
    tooltip: `${entry.title}\n\n${oneLine(entry.content ?? "", 300)}`,
    iconPath: kindIcon(entry),
    contextValue: "archived",
  });
}
