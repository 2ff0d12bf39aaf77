import { Advice } from "../lib/run";

/** What `npm run bench` holds Freshet to, at 100,000 entries. */
export const targets = {
  /** How many times slower an everyday call may be than at 1,000 entries. */
  growth: 2,
  importSeconds: 40,
  importMegabytes: 300,
  /** A team's server must answer this many requests a second within `p99Milliseconds`, with no errors. */
  rates: { SQLite: 500, PostgreSQL: 250 },
  p99Milliseconds: 100,
  /** For sections, in a real repository: context with a warm cache and with none, and a hook against `--version`. */
  contextMilliseconds: 15,
  coldMilliseconds: 500,
  hookRatio: 3,
  /** A hook before an edit, with 50 guards and nothing to say, against `--version`. */
  guardRatio: 2.5,
  /** The hook at the end of a turn, however large a file the turn removed. */
  turnMegabytes: 60,
  /** A team member's hook over a slow link, against the same on a local workspace. */
  memberRatio: 1.5,
  /** An input that is too large is refused within this time, and this much more memory. */
  refusalMilliseconds: 1000,
  refusalMegabytes: 100,
  /** A `check` with no cache, whole and `--since`, against one `git log --name-status --no-renames`, unless it is within its floor. */
  coldCheck: { ratio: 4, floorMilliseconds: 1500 },
  coldSince: { ratio: 1.5, floorMilliseconds: 1000 },
  checkMegabytes: 200,
  /** A warm `check`, and `--staged`. */
  warmCheckMilliseconds: 300,
  /** `check --staged` and the end of a turn with 1,000 verified statements against none, and `audit --all` against a warm check. */
  verifiedRatio: 1.2,
  auditRatio: 2,
};

/** Collects the targets that a run misses, so that it can print every figure before it fails. */
export class Verdicts {
  private readonly missed: string[] = [];

  /** Returns the table cell for one target. */
  cell(name: string, target: string, isMet: boolean): string {
    return `${target}: ${this.isMet(name, target, isMet) ? "met" : "MISSED"}`;
  }

  /** Notes how one target came out, and hands that back. */
  isMet(name: string, target: string, isMet: boolean): boolean {
    if (!isMet) this.missed.push(`${name} (${target})`);
    return isMet;
  }

  failIfMissed(): void {
    if (this.missed.length > 0) throw new Advice(`Targets missed: ${this.missed.join("; ")}.`);
  }
}
