import * as vscode from "vscode";
import type { Audience, DestinationParams, Destinations } from "../../../shared/protocol";
import type { Backend } from "../backend/backend";
import type { Commands } from "../ui/commands";
import { audienceText, storeName } from "../ui/labels";
import { oneLine } from "../ui/text";
import { chooseFolder } from "./targets";

const { t } = vscode.l10n;

/** The store, the file that the backend chooses for each text, or one file by its path from the root. */
export type Destination = "store" | "auto" | `/${string}`;

export interface DestinationItem extends vscode.QuickPickItem {
  destination?: Destination;
}

/** Where new memories, rules and skills go. The person is asked once for each folder, and the answer is kept in `state`. */
export class NewKnowledgeDestination {
  constructor(
    private readonly backend: Backend,
    private readonly state: vscode.Memento,
  ) {}

  commands(): Commands {
    return { chooseDestination: () => this.change() };
  }

  /** The remembered destination, if it can take this text. Otherwise it asks. */
  async choose(folder: string, text: DestinationParams, title: string): Promise<DestinationItem | undefined> {
    const found = await this.backend.call(folder, "findDestinations", text);
    // As a section of another file, it would be no skill.
    const others = text.kind === "skill" ? [] : found.files;
    const items = [...autoItems([found]), storeItem(found.store_visible_to), ...otherFileItems(others)];
    const remembered = this.remembered(folder);
    const wanted = remembered === `/${found.auto}` ? "auto" : remembered;
    const usual = wanted && items.find(({ destination }) => destination === wanted);
    if (usual) return usual;
    const placeHolder = remembered ? t("Where should it live?") : t("Where should it live? Your answer is remembered.");
    const picked = await vscode.window.showQuickPick(items, { title, placeHolder, ignoreFocusOut: true });
    if (picked && !remembered) await this.state.update(stateKey(folder), picked.destination);
    return picked;
  }

  private async change(): Promise<void> {
    const folder = await chooseFolder(this.backend);
    if (!folder) return;
    const found = await this.backend.call(folder, "findDestinations", { kind: "memory", node_path: "/" });
    const choices: (Omit<DestinationItem, "destination"> & { destination?: Destination | "ask" })[] = [
      nearestItem(t("The nearest instruction file")),
      storeItem(found.store_visible_to),
      { label: t("Ask each time"), iconPath: new vscode.ThemeIcon("question"), destination: "ask" },
      ...otherFileItems(found.files),
    ];
    const remembered = this.remembered(folder);
    const items = choices.map((item) =>
      remembered && item.destination === remembered ? { ...item, description: t("current") } : item,
    );
    const picked = await vscode.window.showQuickPick(items, {
      placeHolder: t("Where should new memories, rules and skills live?"),
    });
    if (picked) await this.state.update(stateKey(folder), picked.destination);
  }

  private remembered(folder: string): Destination | "ask" | undefined {
    return this.state.get(stateKey(folder));
  }
}

function stateKey(folder: string): string {
  return `destination ${folder}`;
}

/** The choice that leaves each text's file to the backend, unless one of them has none. */
export function autoItems(found: Destinations[]): DestinationItem[] {
  const [first, ...others] = new Set(found.map(({ auto }) => auto));
  if (!first || others.includes("")) return [];
  if (others.length === 0) return [nearestItem(oneLine(first))];
  return [{ ...nearestItem(t("The nearest file of each")), description: oneLine([first, ...others].join(", ")) }];
}

/** The backend never chooses a personal file. */
function nearestItem(label: string): DestinationItem {
  return { label, detail: audienceText("repository"), iconPath: new vscode.ThemeIcon("book"), destination: "auto" };
}

function storeItem(audience: Audience): DestinationItem {
  return { label: storeName(), detail: audienceText(audience), iconPath: new vscode.ThemeIcon("database"), destination: "store" };
}

/** Some of these may be personal, so they do not say who gets the text. The write's toast does. */
export function otherFileItems(files: string[]): DestinationItem[] {
  const iconPath = new vscode.ThemeIcon("book");
  return [
    { label: t("Other files"), kind: vscode.QuickPickItemKind.Separator },
    ...files.map((file): DestinationItem => ({ label: oneLine(file), iconPath, destination: `/${file}` })),
  ];
}
