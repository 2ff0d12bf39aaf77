import type { EntryChange, Span } from "../../../shared/protocol";

/** All that a burst of changes did to one entry. */
export interface Outcome extends Span {
  title: string;
  action: "added" | "edited" | "deleted";
}

/** Sums up each entry's new versions. One that was made and deleted within the burst came to nothing. */
export function outcomesOf(changes: EntryChange[]): Outcome[] {
  // Each change waits for an answer of its own before it joins the burst, so a later version may be ahead.
  // Changes to sections are in no feed, and have no cursor.
  const inOrder = changes.toSorted((a, b) => a.cursor - b.cursor || (a.version ?? 0) - (b.version ?? 0));
  const outcomes = new Map<string, Outcome>();
  for (const { id, version, title = "", action } of inOrder) {
    if (!version) continue;
    const before = outcomes.get(id)?.before ?? version - 1;
    const lasting = before === 0 ? "added" : "edited";
    outcomes.set(id, { id, before, after: version, title, action: action === "delete" ? "deleted" : lasting });
  }
  return [...outcomes.values()].filter(({ before, action }) => before > 0 || action !== "deleted");
}

/** Collects items until none has come for a while, or the first has waited long enough. */
export class Burst<T> {
  private items: T[] = [];
  private quiet: NodeJS.Timeout | undefined;
  private overdue: NodeJS.Timeout | undefined;

  constructor(
    private readonly quietMs: number,
    private readonly longestMs: number,
    private readonly ended: (items: T[]) => void,
  ) {}

  add(item: T): void {
    this.items.push(item);
    clearTimeout(this.quiet);
    this.quiet = setTimeout(() => this.end(), this.quietMs);
    this.overdue ??= setTimeout(() => this.end(), this.longestMs);
  }

  dispose(): void {
    clearTimeout(this.quiet);
    clearTimeout(this.overdue);
    this.overdue = undefined;
  }

  private end(): void {
    this.dispose();
    this.ended(this.items.splice(0));
  }
}
