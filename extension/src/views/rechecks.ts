const waitsMs = [1000, 2000, 4000, 8000, 16_000];

/**
 * A list comes without its marks of drift if git is slow, and the check goes on for the next request. This makes that request.
 * It gives up in the end, since some checkouts can never be checked.
 */
export class Rechecks {
  private readonly tries = new Map<string, number>();
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly reload: () => void) {}

  note(list: string, wasChecked: boolean): void {
    if (wasChecked) this.tries.delete(list);
    const tries = this.tries.get(list) ?? 0;
    if (wasChecked || this.timer || tries === waitsMs.length) return;
    this.tries.set(list, tries + 1);
    this.timer = setTimeout(() => {
      this.timer = undefined;
      this.reload();
    }, waitsMs[tries]);
  }

  dispose(): void {
    clearTimeout(this.timer);
  }
}
