import * as path from "node:path";
import * as vscode from "vscode";
import type { Backend } from "../backend/backend";
import { type Commands, offer } from "../ui/commands";
import type { Previews } from "../ui/previews";
import type { Proposals } from "../ui/proposals";
import type { Targets } from "./targets";
import { uriOfTab } from "./uris";

const { t } = vscode.l10n;

/** Makes an imported entry and its file agree, in either direction, after showing the diff. */
export class OriginReview {
  constructor(
    private readonly backend: Backend,
    private readonly targets: Targets,
    private readonly previews: Previews,
    private readonly proposals: Proposals,
  ) {}

  commands(): Commands {
    return { updateFromFile: (target) => this.review(target, false), applyToFile: (target) => this.review(target, true) };
  }

  private async review(target: unknown, toFile: boolean): Promise<void> {
    const ref = await this.targets.entry(target, "stored");
    if (!ref) return;
    const params = { id: ref.id, to_file: toFile };
    const change = await this.backend.call(ref.folder, "previewOrigin", params);
    if (!change.diff) return offer(t("The entry and {0} have the same text already.", change.file));

    const side = (name: string, text: string): vscode.Uri =>
      this.previews.add(`${path.parse(change.file).name}.md`, `${change.token}-${name}`, text);
    const after = side("after", change.after);
    const action = toFile ? t("Apply to File") : t("Update from File");
    await vscode.commands.executeCommand("vscode.diff", side("before", change.before), after, action);
    this.proposals.add({
      kind: toFile ? "applyToFile" : "updateFromFile",
      question: toFile ? t("Make this change to {0}?", change.file) : t("Make this change to the entry, from {0}?", change.file),
      action,
      isShownIn: (tab) => uriOfTab(tab)?.toString() === after.toString(),
      make: () => this.backend.call(ref.folder, "syncOrigin", { ...params, reviewed: change.token }),
    });
  }
}
