import type { Entry } from "../../../shared/protocol";
import type { Backend } from "../backend/backend";
import { kindIcon, when } from "../ui/labels";
import { oneLine } from "../ui/text";
import { entryRow, LiveTree } from "./liveTree";
import type { Row } from "./rows";

/** Deleted entries. */
export class ArchiveView extends LiveTree {
  constructor(backend: Backend) {
    super(backend, "freshet.archive", { canSelectMany: true, showsTimes: true });
  }

  protected rowsOf(folder: string): Promise<Row[]> {
    return this.paged(folder, async (limit) => {
      const list = await this.backend.call(folder, "listEntries", { archived: true, limit });
      return [list.entries.map((entry) => archivedRow(folder, entry)), list.next_cursor];
    });
  }
}

function archivedRow(folder: string, entry: Entry): Row {
  return entryRow({ folder, id: entry.id }, entry.title, {
    description: oneLine(`${entry.node_path} · ${when(entry.updated_at)}`),
    tooltip: `${entry.title}\n\n${oneLine(entry.content ?? "", 300)}`,
    iconPath: kindIcon(entry),
    contextValue: "archived",
  });
}
