import * as path from "node:path";
import * as vscode from "vscode";
import type { Match } from "../../../shared/protocol";
import type { Backend } from "../backend/backend";
import { folderName, leadFolders } from "../backend/folders";
import { fileOf, refTo, type SubjectRef, type Summary, summariesOf } from "../sections/subjects";
import { type Commands, showFailure } from "../ui/commands";
import { entryItem } from "../ui/labels";
import { messageOf, oneLine } from "../ui/text";
import { openEntry } from "./opening";

const { t } = vscode.l10n;
const mostMatches = 50;

type Item = vscode.QuickPickItem & { ref?: SubjectRef };

export function searchCommands(backend: Backend): Commands {
  return {
    search: async () => {
      const picker = vscode.window.createQuickPick<Item>();
      picker.placeholder = t("Search titles and content");
      // One search runs at a time, for the latest text, so fast typing does not queue them up.
      const update = async (): Promise<void> => {
        if (picker.busy) return;
        picker.busy = true;
        const query = picker.value;
        const items = await find(backend, query).catch((error: unknown) => [{ label: oneLine(messageOf(error), 200) }]);
        picker.items = items.map((item) => ({ ...item, alwaysShow: true }));
        picker.busy = false;
        if (picker.value !== query) await update();
      };
      picker.onDidChangeValue(update);
      picker.onDidAccept(() => {
        const ref = picker.selectedItems[0]?.ref;
        if (!ref) return;
        picker.hide();
        openEntry(backend, ref).catch(showFailure);
      });
      picker.onDidHide(() => picker.dispose());
      picker.show();
    },
  };
}

async function find(backend: Backend, query: string): Promise<Item[]> {
  if (!query.trim()) return [];
  const folders = await leadFolders(backend);
  const searches = folders.map(async (folder) => {
    const result = await backend.call(folder, "search", { query, partial: true, limit: mostMatches });
    const prefix = folders.length > 1 ? folderName(folder) : "";
    return {
      whole: summariesOf(result).map((match) => matchItem(folder, prefix, match)),
      near: (result.near ?? []).map((match) => nearItem(folder, prefix, match)),
    };
  });
  const found = await Promise.all(searches);
  const whole = found.flatMap((each) => each.whole);
  if (whole.length > 0) return whole;
  const near = found.flatMap((each) => each.near);
  return near.length > 0 ? near : [{ label: t("Nothing has all of these words.") }];
}

function matchItem(folder: string, prefix: string, match: Summary & { snippet?: string }): Item {
  return {
    ...entryItem(match, path.posix.join(prefix, match.file ?? match.node_path)),
    detail: oneLine(match.snippet ?? "", 200),
    ref: refTo(folder, match),
  };
}

/** Each row has the mark, since a quick pick drops its separators once there is text to filter by. */
function nearItem(folder: string, prefix: string, match: Match): Item {
  const file = fileOf(match);
  const item = matchItem(folder, prefix, file ? { ...match, file } : match);
  return { ...item, description: `${t("partial match")} · ${item.description}` };
}
