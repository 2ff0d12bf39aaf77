import type { Entry, EntryRef, FileSection, Warning } from "../../../shared/protocol";

/** An entry or a section, for a command to act on. A section may come with its place and its version, as they were shown. */
export interface SubjectRef extends EntryRef {
  file?: string;
  line?: number;
  version_id?: string;
  /** Is set for a row of the archive. */
  isArchived?: boolean;
}

/** What a list shows of an entry or a section. Only a section has a `file`, which is from the repository's root. */
export type Summary = Pick<Entry, "id" | "kind" | "title" | "content" | "node_path" | "priority" | "warnings"> & {
  file?: string;
  line?: number;
  version_id?: string;
};

export function isSection({ id }: { id?: string }): boolean {
  return /^i[0-9a-f]{11}$/.test(id ?? "");
}

export function summaryOf(section: FileSection): Summary {
  return { kind: "memory", node_path: "/", ...section };
}

/** For a live section, this has all that it takes to open it. */
export function refTo(folder: string, { id, file, line = 1, version_id = "" }: Summary): SubjectRef {
  return file ? { folder, id, file, line, version_id } : { folder, id };
}

/** The entries of a list, and then its sections. */
export function summariesOf(list: { entries: Entry[]; sections?: FileSection[] }): Summary[] {
  return [...list.entries, ...(list.sections ?? []).map(summaryOf)];
}

/** The file of a section that came in an entry's shape. */
export function fileOf(entry: Entry): string | undefined {
  return isSection(entry) ? entry.origin?.file.slice(1) : undefined;
}

export function openTaskId({ warnings }: { warnings?: Warning[] }): string | undefined {
  return warnings?.find((warning) => warning.refresh_id)?.refresh_id;
}

/** The task whose repair is on another branch, and not in this checkout. */
export function repairedTaskId({ warnings }: { warnings?: Warning[] }): string | undefined {
  return warnings?.find((warning) => warning.applied_refresh_id)?.applied_refresh_id;
}
