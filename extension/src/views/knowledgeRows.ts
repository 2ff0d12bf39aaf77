import { posix } from "node:path";
import * as vscode from "vscode";
import type { Entry, FileSection, Node } from "../../../shared/protocol";
import { covers } from "../backend/places";
import { openTaskId, refTo, repairedTaskId, type Summary, summaryOf } from "../sections/subjects";
import { doubtName, entryIcon, kindName, tasksText, warningColour } from "../ui/labels";
import { forEditor, oneLine } from "../ui/text";
import { entryRow } from "./liveTree";
import type { Row } from "./rows";

/** A place or a file with no more than this in it starts open. */
const smallGroup = 8;

export function placeRow(folder: string, parent: string, node: Node, children: () => Promise<Row[]>): Row {
  // The path need not exist, so its name is all there is to go by.
  const icon = /[^/]\.\w+$/.test(node.path) ? "file-code" : "symbol-folder";
  const item = groupItem(node.path.slice(parent.length).replace(/^\//, ""), icon, node.total, node.flagged);
  return {
    folder,
    path: node.path,
    children,
    item: { ...item, id: `${folder} ${node.path}`, tooltip: node.path, contextValue: "place.inner" },
  };
}

export function storedRow(folder: string, entry: Entry): Row {
  return subjectRow(folder, entry, doubtName(entry) || entry.globs.join(", "));
}

/** The sections at one place, under their files. A file with only one needs no row of its own. */
export function sectionRows(folder: string, place: string, sections: FileSection[]): Row[] {
  const files = [...new Set(sections.map(({ file }) => file))];
  return files.flatMap((file) => {
    const own = sections.filter((section) => section.file === file).map(summaryOf);
    const name = covers(place, `/${file}`) ? posix.relative(place, `/${file}`) : `/${file}`;
    const rows = own.map((section) => {
      const description = [doubtName(section), own.length === 1 && name].filter(Boolean).join(" · ");
      return subjectRow(folder, section, description);
    });
    if (rows.length === 1) return rows;
    const item = groupItem(name, "book", own.length, own.filter(openTaskId).length);
    return {
      folder,
      path: place,
      file,
      children: async () => rows,
      item: { ...item, id: `${folder} ${place} ${file}`, tooltip: file, contextValue: "file" },
    };
  });
}

function groupItem(name: string, icon: string, count: number, flagged: number): vscode.TreeItem {
  const label = oneLine(name);
  const description = flagged > 0 ? `${count} · ${tasksText(flagged)}` : String(count);
  const { Expanded, Collapsed } = vscode.TreeItemCollapsibleState;
  return {
    label,
    description,
    iconPath: new vscode.ThemeIcon(icon, flagged > 0 ? warningColour : undefined),
    collapsibleState: count <= smallGroup ? Expanded : Collapsed,
    accessibilityInformation: { label: `${label}, ${description}` },
  };
}

function subjectRow(folder: string, subject: Summary, description: string): Row {
  const where = subject.file ? `${subject.file}:${subject.line}` : subject.node_path;
  const task = openTaskId(subject) ? "flagged" : repairedTaskId(subject) && "repaired";
  const item = {
    description: oneLine(description),
    tooltip: [
      `${subject.title}\n${kindName(subject)} · ${where}`,
      ...(subject.warnings ?? []).map(({ message }) => `⚠ ${forEditor(message)}`),
      oneLine(subject.content ?? "", 300),
    ].join("\n\n"),
    iconPath: entryIcon(subject),
    contextValue: [subject.file ? "section" : "entry", task].filter(Boolean).join("."),
  };
  const spoken = [kindName(subject), doubtName(subject), subject.file].filter(Boolean).join(", ");
  return { ...entryRow(refTo(folder, subject), subject.title, item, spoken), path: subject.node_path };
}
