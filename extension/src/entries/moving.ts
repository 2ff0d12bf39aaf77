import * as path from "node:path";
import * as vscode from "vscode";
import type { MoveParams } from "../../../shared/protocol";
import { type Backend, codeOf } from "../backend/backend";
import { covers } from "../backend/places";
import { isSection } from "../sections/subjects";
import { type Commands, offer, showFailure } from "../ui/commands";
import { named } from "../ui/labels";
import { askAndDo, checkTitle, pathPrompt } from "../ui/prompts";
import { oneLine } from "../ui/text";
import type { Row } from "../views/rows";
import type { Targets } from "./targets";
import { offerUndo, offerUndoOf } from "./undo";
import { tabsOf } from "./uris";

const { t } = vscode.l10n;
const rowsMimeType = "application/vnd.code.tree.freshet.knowledge";

/** An entry, by its id, or a branch of the tree, by its path alone. A row with a file is a section or its file, and cannot move. */
type Movable = Pick<Row, "folder" | "id" | "path" | "file" | "only">;

export function moveCommands(backend: Backend, targets: Targets): Commands {
  return {
    rename: async (target) => {
      const row = target as Movable | undefined;
      if (row?.file && !row.id) return offer(t("Rename a file in the Explorer. Its sections go with it."));
      if (row?.folder && row.path && !row.id) return renameBranch(backend, row.folder, row.path, row.only);
      const ref = await targets.entry(target);
      if (ref) await renameEntry(backend, ref.folder, ref.id);
    },
    moveEntry: async (target, selection) => {
      const rows: Movable[] = await targets.entries(target, selection, "stored");
      const { folder, id } = rows[0] ?? {};
      if (!folder || !id) return;
      const { node_path } = await backend.call(folder, "getEntry", { id });
      // A selected place moves too, as it does in a drag.
      const places = Array.isArray(selection) ? (selection as Movable[]).filter((row) => row.path && !row.id) : [];
      await askAndDo({ title: t("Move"), prompt: pathPrompt(), value: node_path }, (to) =>
        moveRows(backend, [...rows, ...places], folder, to || "/"),
      );
    },
  };
}

export function dragToMove(backend: Backend): vscode.TreeDragAndDropController<Row> {
  let dragged: Movable[] = [];
  return {
    dragMimeTypes: [rowsMimeType],
    dropMimeTypes: [rowsMimeType],
    handleDrag: (rows, transfer) => {
      dragged = rows.filter((row) => row.path);
      transfer.set(rowsMimeType, new vscode.DataTransferItem(""));
    },
    handleDrop: async (target, transfer) => {
      // A drop below the last row is a drop on the root.
      const folder = target ? target.folder : dragged[0]?.folder;
      if (!folder || !transfer.get(rowsMimeType)) return;
      await moveRows(backend, dragged, folder, target?.path ?? "/").catch(showFailure);
    },
  };
}

async function moveRows(backend: Backend, rows: Movable[], folder: string, to: string): Promise<void> {
  if (rows.some((row) => row.folder !== folder))
    return offer(t("Entries cannot be moved from one folder's workspace to another's."));
  if (rows.some((row) => row.file)) return explainSections();
  const ids = rows.flatMap(({ id }) => id ?? []);
  refuseIfUnsaved(folder, ids);
  const branches = rows
    .flatMap((row) => (row.path && !row.id && !covers(row.path, to) ? [row.path] : []))
    .map((from) => ({ from, to: path.posix.join(to, path.posix.basename(from)) }));
  const only = rows.find((row) => row.only)?.only;
  if (ids.length + branches.length > 0) await move(backend, folder, { ids, to, branches, ...only }, to);
}

async function move(backend: Backend, folder: string, params: MoveParams, to: string): Promise<void> {
  const { spans } = await backend.call(folder, "moveEntries", params);
  if (!spans[0]) {
    // A place with no entry to move has only sections.
    if (params.branches?.some((branch) => branch.from !== path.posix.resolve("/", branch.to))) explainSections();
    return;
  }
  const entries = spans.length === 1 ? [await backend.call(folder, "getEntry", { id: spans[0].id })] : spans.map(() => ({}));
  offerUndo(backend, folder, t("Moved {0} to {1}.", named(entries), oneLine(to)), spans);
}

/** The tab has the old title and path, so saving it would be a conflict with the person's own change. */
function refuseIfUnsaved(folder: string, ids: string[]): void {
  if (ids.some((id) => tabsOf({ folder, id }).some((tab) => tab.isDirty))) {
    throw new Error(t("The entry has unsaved text. Save it first, or make the change in its front matter."));
  }
}

function explainSections(): void {
  offer(t("A section applies where its file is, so nothing was moved. Move the file, or the text."));
}

async function renameBranch(backend: Backend, folder: string, from: string, only: Movable["only"]): Promise<void> {
  const title = only ? t("Move What the Filter Shows Here") : t("Move Everything Here");
  await askAndDo({ title, prompt: pathPrompt(), value: from }, (typed) => {
    const to = typed || "/";
    return move(backend, folder, { branches: [{ from, to }], ...only }, to);
  });
}

async function renameEntry(backend: Backend, folder: string, id: string): Promise<void> {
  const before = await backend.call(folder, "getEntry", { id });
  // A section's title may say more than its heading, which is what gets written.
  const heading = isSection(before) ? before.origin?.heading.at(-1) : undefined;
  const question = { title: t("Rename"), prompt: t("A short title"), value: heading ?? before.title, check: checkTitle };
  const renamed = await askAndDo(question, (title) => {
    refuseIfUnsaved(folder, [id]);
    return backend.call(folder, "updateEntry", { id, title }).catch(explainDuplicate);
  });
  if (renamed?.changed) await offerUndoOf(backend, folder, t("Renamed {0} to {1}.", named([before]), named([renamed])), renamed);
}

/** The backend's advice is to allow the duplicate, which only a program can ask for. */
function explainDuplicate(error: unknown): never {
  throw codeOf(error) === "duplicate" ? new Error(t("That title is already used at this path.")) : error;
}
