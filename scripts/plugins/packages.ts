import { cpSync, linkSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import * as path from "node:path";
import { dist, publication } from "../lib/build";
import type { Platform } from "../lib/platforms";
import { capture, project, run, version, writeFiles } from "../lib/run";

export const pluginsFolder = "freshet-plugins";

export function pluginsArchive({ name }: Platform): string {
  return `${pluginsFolder}-${name}-${version}.tar.gz`;
}

/** Gemini CLI picks a release's file by this form of name. */
export function geminiArchive({ target }: Platform): string {
  return `${target.replace("-", ".")}.freshet.tar.gz`;
}

/** Packs the assistants' plugins, and returns the archives' names. `stage` has the platform's program, and its licences. */
export function packPlugins(platform: Platform, stage: string): string[] {
  const folder = path.join(dist, "plugins", pluginsFolder);
  rmSync(folder, { recursive: true, force: true });
  writeFiles(folder, pluginFiles(platform));
  const program = `freshet${platform.exe}`;
  // The hidden folders are the marketplaces'.
  for (const name of readdirSync(folder).filter((name) => !name.startsWith("."))) {
    mkdirSync(path.join(folder, name, "bin"));
    // An archive holds a linked file once.
    linkSync(path.join(stage, program), path.join(folder, name, "bin", program));
    for (const licence of ["LICENSE", "NOTICES.txt"]) cpSync(path.join(stage, licence), path.join(folder, name, licence));
    cpSync(path.join(__dirname, "README.md"), path.join(folder, name, "README.md"));
  }
  const gemini = path.join(folder, "gemini");
  // Relative names, because GNU tar reads C: as a host.
  run("tar", ["-czf", `../${pluginsArchive(platform)}`, pluginsFolder], { cwd: path.dirname(folder) });
  run("tar", ["-czf", `../../../${geminiArchive(platform)}`, ...readdirSync(gemini)], { cwd: gemini });
  return [pluginsArchive(platform), geminiArchive(platform)];
}

function pluginFiles({ exe }: Platform): Record<string, string> {
  const { description, license } = project;
  const flags = { version, description, license, repository: publication()?.repository ?? "", windows: exe !== "" };
  const args = Object.entries(flags).map(([name, value]) => `-${name}=${value}`);
  return JSON.parse(capture("go", ["run", "./server/cmd/freshet-plugins", ...args]));
}
