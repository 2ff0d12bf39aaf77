import * as vscode from "vscode";
import type { Mention } from "../../../shared/protocol";
import { openPassage } from "../entries/passages";
import type { Commands } from "../ui/commands";
import { oneLine } from "../ui/text";
import { FileLens } from "./fileLens";

const { t } = vscode.l10n;

/** Counts the passages that name a file, and lists them. */
export class MentionsLens extends FileLens {
  commands(): Commands {
    return { showMentions: (folder, mentions) => this.list(folder as string, mentions as Mention[]) };
  }

  protected async load(folder: string, file: string): Promise<vscode.Command | undefined> {
    const { mentions } = await this.backend.call(folder, "findMentions", { file });
    if (mentions.length === 0) return undefined;
    const title = mentions.length === 1 ? t("named in 1 passage") : t("named in {0} passages", mentions.length);
    return { title, command: "freshet.showMentions", arguments: [folder, mentions] };
  }

  private async list(folder: string, mentions: Mention[]): Promise<void> {
    const items = mentions.map((mention) => ({
      label: oneLine(mention.title),
      description: mention.file ? oneLine(`${mention.file}:${mention.line}`) : t("entry"),
      detail: oneLine(mention.text, 200),
      mention,
    }));
    const title = t("Passages that name this file");
    const picked = await vscode.window.showQuickPick(items, { title, matchOnDescription: true, matchOnDetail: true });
    if (picked) await openPassage(this.backend, folder, picked.mention);
  }
}
