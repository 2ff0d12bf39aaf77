import type * as vscode from "vscode";
import type { Checked } from "../../../shared/protocol";

/** A passage that speaks of what the working tree has changed. */
export type Review = NonNullable<Checked["review"]>[number];

/**
 * The reviews that the person has answered. A review is a question about one change, so its answer stays in this window's state,
 * and is forgotten once it is no longer asked.
 */
export class AnsweredReviews {
  constructor(private readonly state: vscode.Memento) {}

  async add(folder: string, review: Review): Promise<void> {
    await this.state.update(stateKey(folder), [...this.of(folder), keyOf(review)]);
  }

  async remove(folder: string, review: Review): Promise<void> {
    const others = this.of(folder).filter((key) => key !== keyOf(review));
    await this.state.update(stateKey(folder), others);
  }

  /** Takes all that a check asks, and returns what has no answer yet. */
  async unanswered(folder: string, asked: Review[]): Promise<Review[]> {
    const askedKeys = asked.map(keyOf);
    const answered = this.of(folder).filter((key) => askedKeys.includes(key));
    await this.state.update(stateKey(folder), answered);
    return asked.filter((review) => !answered.includes(keyOf(review)));
  }

  private of(folder: string): string[] {
    return this.state.get(stateKey(folder), []);
  }
}

function stateKey(folder: string): string {
  return `answeredReviews ${folder}`;
}

export function keyOf({ file, entry_id, line, message }: Review): string {
  return `${file ?? entry_id}:${line} ${message}`;
}
