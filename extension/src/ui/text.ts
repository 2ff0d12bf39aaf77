const zeroWidthSpace = "\u200b";

/** Keeps text from acting as a link or an icon where VS Code would read one: in toasts, labels and quick picks. */
export function inert(text: string): string {
  return text.replace(/(\]|\$)\(/g, `$1${zeroWidthSpace}(`);
}

export function oneLine(text: string, limit = 120): string {
  const characters = [...text.replace(/\s+/g, " ").trim()];
  return inert(characters.length > limit ? `${characters.slice(0, limit - 1).join("")}…` : characters.join(""));
}

/** Breaks a line between its words. What is too long for the lines allowed is cut short. */
export function wrap(line: string, width: number, mostLines: number): string[] {
  const lines = line.match(new RegExp(`\\S.{0,${width - 1}}(?= |$)|\\S{1,${width}}`, "gu")) ?? [];
  if (lines.length <= mostLines) return lines;
  return [...lines.slice(0, mostLines - 1), oneLine(lines.slice(mostLines - 1).join(" "), width)];
}

const units: [Intl.RelativeTimeFormatUnit, number][] = [
  ["year", 365 * 86_400],
  ["month", 30 * 86_400],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
];

/** "5 minutes ago", or "in 20 minutes". */
export function relativeTime(time: string, locale: string, now: number = Date.now()): string {
  const seconds = (Date.parse(time) - now) / 1000;
  const [unit, size] = units.find(([, size]) => Math.abs(seconds) >= size) ?? ["second", Number.POSITIVE_INFINITY];
  return new Intl.RelativeTimeFormat(locale, { numeric: "auto" }).format(Math.trunc(seconds / size) || 0, unit);
}

/** "512 bytes", or "1.5 kB". */
export function byteSize(bytes: number, locale: string): string {
  if (bytes < 1000) return new Intl.NumberFormat(locale, { style: "unit", unit: "byte", unitDisplay: "long" }).format(bytes);
  return new Intl.NumberFormat(locale, { style: "unit", unit: "kilobyte", maximumFractionDigits: 1 }).format(bytes / 1000);
}

/** A title as the name of a tab, which must be a valid file name everywhere. */
export function fileName(title: string): string {
  const plain = title.replace(/[\\/:*?"<>|`]+/g, " ").replace(/\.md$/i, "");
  return [...plain.replace(/\s+/g, " ").trim()].slice(0, 80).join("") || "Entry";
}

/** A Markdown link to some lines of a file, given by its path from the root. */
export function linkToLines(path: string, first: number, last: number): string {
  const target = path.replace(
    /[\s%#?()<>]/g,
    (character) => ({ "(": "%28", ")": "%29" })[character] ?? encodeURIComponent(character),
  );
  return `[\`${path.slice(1)}\`](${target}#L${first}${last > first ? `-L${last}` : ""})`;
}

export function unixLines(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

export function messageOf(error: unknown): string {
  return forEditor(error instanceof Error ? error.message : String(error));
}

const paletteTitles: [RegExp, string][] = [
  [/`freshet team join( URL)?`/g, "Join a Team"],
  [/`freshet team leave`/g, "Leave the Team"],
  [/`freshet refresh reopen \w+`/g, "Reopen Task"],
  [/`freshet check`/g, "Check for Stale Knowledge"],
  [/cites \(--cite\), as PATH:FROM-TO or FOLDER\//g, "Cite Selection"],
];

/** The backend's advice names commands of the terminal. Those that the palette has too go by their names there. */
export function forEditor(advice: string): string {
  return paletteTitles.reduce((text, [command, title]) => text.replace(command, `"Freshet: ${title}"`), advice);
}

/** The last name of a path, short enough to leave room in a row for what became of it. */
export function shortName(path: string): string {
  return oneLine(/[^/]+\/?$/.exec(path)?.[0] ?? path, 22);
}
