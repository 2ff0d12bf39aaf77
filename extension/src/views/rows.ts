import type * as vscode from "vscode";
import type { Filter } from "./filter";

/** A row of a tree, and what commands that are invoked on it act on. Tooltips are plain strings, so no markup in them takes effect. */
export interface Row {
  item: vscode.TreeItem;
  children?: () => Promise<Row[]>;
  parent?: Row | undefined;
  folder?: string;
  id?: string;
  refresh_id?: string;
  version?: number;
  path?: string;
  /** Is set for a section, and for the row of its file. */
  file?: string;
  /** Is set for a place or a file while the view is filtered, so that a move takes only what is shown. */
  only?: Filter["only"] | undefined;
  /** Is set on a row that is about to be revealed, and tells whether it still should be. */
  shouldReveal?: () => boolean;
}

/** One load of a tree. Each list of children is fetched once, when it is first asked for. */
export class LoadedRows {
  /** By the trail to the parent. Its id is not enough, since a row keeps that when it moves under another. */
  private readonly lists = new Map<string, Promise<Row[]>>();

  constructor(
    private readonly topRows: () => Promise<Row[]>,
    private readonly problemRow: (error: unknown) => Row,
  ) {}

  /** The parent may be from an earlier load. */
  childrenOf(parent?: Row): Promise<Row[]> {
    const trail = JSON.stringify(trailTo(parent));
    const children = this.lists.get(trail) ?? this.fetch(parent);
    this.lists.set(trail, children);
    return children;
  }

  /** Tells whether another load has the same rows under each of these parents. */
  async matches(other: LoadedRows, parents: Iterable<Row | undefined>): Promise<boolean> {
    for (const parent of parents) {
      const [own, others] = await Promise.all([this.childrenOf(parent), other.childrenOf(parent)]);
      if (asText(own) !== asText(others)) return false;
    }
    return true;
  }

  /** The last row on a trail of rows that `leadsThere`. */
  async deepest(leadsThere: (row: Row) => boolean, from?: Row): Promise<Row | undefined> {
    const next = (await this.childrenOf(from)).find(leadsThere);
    return next ? this.deepest(leadsThere, next) : from;
  }

  private async fetch(wanted?: Row): Promise<Row[]> {
    try {
      if (!wanted) return await this.topRows();
      const siblings = await this.childrenOf(wanted.parent);
      const parent = siblings.find(({ item }) => item.id === wanted.item.id);
      const children = (await parent?.children?.()) ?? [];
      return children.map((child) => ({ ...child, parent }));
    } catch (error) {
      return [this.problemRow(error)];
    }
  }
}

export function trailTo(row: Row | undefined): (string | undefined)[] {
  return row ? [...trailTo(row.parent), row.item.id] : [];
}

function asText(rows: Row[]): string {
  return JSON.stringify(rows.map((row) => ({ ...row, parent: undefined })));
}
