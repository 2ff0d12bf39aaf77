import * as vscode from "vscode";
import { allTabs } from "../entries/uris";
import { type Commands, offer, setContext } from "./commands";

/** A change that is on show in a diff, and waits for the person to agree. */
export interface Proposal {
  /** Says which of the commands below the menus offer. */
  kind: "updateFromFile" | "applyToFile" | "fixAll";
  question: string;
  action: string;
  isShownIn(tab: vscode.Tab): boolean;
  make(): Promise<unknown>;
}

/** A toast is gone in seconds, so a proposal can also be accepted on its diff, and from the palette while that is active. */
export class Proposals implements vscode.Disposable {
  private waiting: Proposal[] = [];
  private readonly subscriptions = vscode.Disposable.from(
    vscode.window.tabGroups.onDidChangeTabs(() => this.tellMenus()),
    vscode.window.tabGroups.onDidChangeTabGroups(() => this.tellMenus()),
  );

  dispose(): void {
    this.subscriptions.dispose();
  }

  commands(): Commands {
    const acceptActive = async (): Promise<void> => {
      const proposal = this.active();
      if (proposal) await this.accept(proposal);
    };
    return { acceptUpdateFromFile: acceptActive, acceptApplyToFile: acceptActive, acceptFixAll: acceptActive };
  }

  /** Its diff must have been opened. */
  add(proposal: Proposal): void {
    this.waiting = [...this.waiting.filter(({ isShownIn }) => allTabs().some(isShownIn)), proposal];
    this.tellMenus();
    offer(proposal.question, { [proposal.action]: () => this.accept(proposal) });
  }

  private active(): Proposal | undefined {
    const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
    return tab && this.waiting.findLast(({ isShownIn }) => isShownIn(tab));
  }

  private tellMenus(): void {
    setContext("proposal", this.active()?.kind ?? "");
  }

  private async accept(proposal: Proposal): Promise<void> {
    this.waiting = this.waiting.filter((each) => each !== proposal);
    await vscode.window.tabGroups.close(allTabs().filter(proposal.isShownIn));
    await proposal.make();
  }
}
