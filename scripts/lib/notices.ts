import { readdirSync, readFileSync } from "node:fs";
import * as path from "node:path";
import { capture } from "./run";

/** The folders of the Go modules that are linked into the program, by name. */
export function goModules(): Map<string, string> {
  const format = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}";
  const lines = capture("go", ["list", "-deps", "-f", format, "./server/cmd/freshet"]).matchAll(/^(\S+) (.+)$/gm);
  return new Map([
    ["Go", capture("go", ["env", "GOROOT"]).trim()],
    ...[...lines].map(([, name = "", dir = ""]) => [name, dir] as const),
  ]);
}

/** The folders of the npm packages that some bundled files are from, by name. */
export function npmPackages(files: string[]): Map<string, string> {
  const matches = files.map((file) => /^.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(file));
  return new Map(matches.flatMap((match) => (match ? [[match[1] ?? "", match[0]] as const] : [])));
}

/** The licences that must travel with the code of others. */
export function notices(folders: Map<string, string>): string {
  const sections = [...folders].map(([name, folder]) => {
    const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
    return `== ${name} ==\n\n${files.map((file) => readFileSync(path.join(folder, file), "utf8")).join("\n")}`;
  });
  return `Freshet includes the following, and SQLite, which is in the public domain.\n\n${sections.join("\n\n")}`;
}
