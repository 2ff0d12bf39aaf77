/** Answers can come back in any order, and only that of the latest request may be shown. */
export class Latest {
  private begun = 0;

  /** Begins a request. The result tells whether it is still the latest. */
  begin(): () => boolean {
    this.begun += 1;
    const own = this.begun;
    return () => own === this.begun;
  }
}
