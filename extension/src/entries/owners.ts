import * as vscode from "vscode";
import type { Destinations, Moved, ToStoreParams } from "../../../shared/protocol";
import type { Backend } from "../backend/backend";
import { fileOf, isSection, refTo, type SubjectRef } from "../sections/subjects";
import { type Commands, confirm, offer } from "../ui/commands";
import { named, storeName } from "../ui/labels";
import { askAndDo, checkNotEmpty } from "../ui/prompts";
import { oneLine } from "../ui/text";
import type { Row } from "../views/rows";
import { autoItems, type DestinationItem, otherFileItems } from "./destinations";
import { keepingFocus, openEntry } from "./opening";
import { inEachFolder, skippedNote } from "./parts";
import type { SectionOrFile, Targets } from "./targets";
import { offerUndoOfPlacing, restore } from "./undo";
import { activeEntry, closeClean, tabsOf } from "./uris";

const { t } = vscode.l10n;

/** A text is a section, which its file owns, or an entry, which the store owns. These commands hand it from one to the other. */
export function ownerCommands(backend: Backend, targets: Targets): Commands {
  return {
    moveToFile: async (target, selection) => {
      const refs = (await targets.entries(target, selection, "stored")).filter((ref) => !isSection(ref));
      const [folder, ...otherFolders] = new Set(refs.map((ref) => ref.folder));
      if (!folder && target) return offer(t("Nothing was moved. Choose the entries themselves."));
      if (otherFolders.length > 0) return offer(t("Nothing was moved. Choose the entries of one folder at a time."));
      if (folder && (await moveToFile(backend, folder, refs))) tellOfLeft(skippedNote(selection, refs.length));
    },
    moveToStore: async (target, selection) => {
      const rows = await targets.sectionsAndFiles(target, selection);
      if (rows.length === 0 && target) return offer(t("Nothing was moved. Choose sections, or their files."));
      const { failures } = await inEachFolder(rows, (folder, own) => moveToStore(backend, folder, own));
      tellOfLeft([...skippedNote(selection, rows.length), ...failures]);
    },
  };
}

function tellOfLeft(notes: string[]): void {
  if (notes.length > 0) offer(notes.join(" "));
}

/** Tells whether the person went through with it. */
async function moveToFile(backend: Backend, folder: string, refs: SubjectRef[]): Promise<boolean> {
  const found = await Promise.all(refs.map((ref) => destinationsOf(backend, ref)));
  const offBranch = found.find(({ needs_now }) => needs_now);
  if (offBranch && !(await confirmOffBranch(offBranch))) return false;
  const moved = await askFileAndDo(found, async (file) => {
    if (refs.flatMap(tabsOf).some((tab) => tab.isDirty))
      throw new Error(t("An entry has unsaved text, so nothing was moved. Save it first."));
    return backend.call(folder, "moveToFile", { ids: refs.map(({ id }) => id), file, now: offBranch !== undefined });
  });
  if (!moved) return false;
  const files = new Set(moved.moved.map(({ to }) => fileOf(to)));
  await report(backend, folder, moved, oneLine([...files].join(", ")));

  // The text that was on show stays on show, in its new place.
  const shown = moved.moved.find(({ from }) => from.id === activeEntry()?.id)?.to;
  await closeClean(refs.flatMap(tabsOf));
  if (shown) await openEntry(backend, refTo(folder, { ...shown, file: fileOf(shown) }), keepingFocus);
  return true;
}

async function destinationsOf(backend: Backend, { folder, id }: SubjectRef): Promise<Destinations> {
  const { kind, title, node_path, globs } = await backend.call(folder, "getEntry", { id });
  return backend.call(folder, "findDestinations", { kind, title, node_path, globs });
}

function confirmOffBranch({ default_branch = "" }: Destinations): Promise<boolean> {
  const detail = t(
    "Every branch shares the entries, but only this one will have the file. The others lack the text until it is merged.",
  );
  return confirm(t("You are not on {0}. Move to a file now?", default_branch), detail, t("Move Now"));
}

/** Offers the files that could take all of some entries, and any other by its name. */
async function askFileAndDo(found: Destinations[], move: (file: string) => Promise<Moved>): Promise<Moved | undefined> {
  const title = t("Move to File");
  const suitsAll = (file: string): boolean => found.every(({ auto, files }) => auto === file || files.includes(file));
  const others = [...new Set(found.flatMap(({ files }) => files))].filter(suitsAll);
  const items: DestinationItem[] = [
    ...autoItems(found),
    ...otherFileItems(others),
    { label: t("Another file…"), iconPath: new vscode.ThemeIcon("new-file"), alwaysShow: true },
  ];
  const picked = await vscode.window.showQuickPick(items, { title, placeHolder: t("Which file should have the text?") });
  if (!picked) return undefined;
  if (picked.destination) return move(picked.destination);
  const prompt = t("An instruction file from the repository's root, such as src/AGENTS.md. It need not exist yet.");
  return askAndDo({ title, prompt, check: checkNotEmpty }, (file) => move(file.trim().replace(/^\/?/, "/")));
}

async function moveToStore(backend: Backend, folder: string, rows: SectionOrFile[]): Promise<void> {
  const shown = (await Promise.all(rows.map(shownBy))).flat();
  const params: ToStoreParams = {
    ids: shown.flatMap(({ id }) => id ?? []),
    files: shown.flatMap(({ id, file }) => (file && !id ? `/${file}` : [])),
  };
  await report(backend, folder, await backend.call(folder, "moveToStore", params), storeName());
}

/** While the view is filtered, a file's row stands only for the sections under it. */
async function shownBy(row: SectionOrFile): Promise<Pick<Row, "id" | "file">[]> {
  return row.only && row.children ? row.children() : [row];
}

function report(backend: Backend, folder: string, result: Moved, place: string): Promise<void> {
  const left = result.moved.map(({ from }) => from);
  const texts = result.moved.flatMap(({ from, to }) => [from, to]);
  const message = t("Moved {0} to {1}.", named(left), place);
  return offerUndoOfPlacing(backend, folder, message, { ...result, texts }, () => restore(backend, folder, left));
}
