import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { build } from "esbuild";
import { dist, publication } from "../lib/build";
import { builtOnMac, builtWithZig, type Platform } from "../lib/platforms";
import { capture, root, version } from "../lib/run";

const project: { config: { npmName: string }; description: string; license: string; engines: object } = JSON.parse(
  readFileSync(path.join(root, "package.json"), "utf8"),
);

export const { npmName } = project.config;

/** Packs a folder with a manifest, and returns the tarball's name. No package has a script. */
function pack(stage: string, manifest: object): string {
  const { description, license } = project;
  const { repository } = publication();
  const whole = { version, description, license, repository, ...manifest };
  writeFileSync(path.join(stage, "package.json"), JSON.stringify(whole, null, 2));
  return capture("npm", ["pack", "--silent", "--pack-destination", dist], { cwd: stage }).trim();
}

/** `stage` has the platform's program, and the licences of what is in it. */
export function packPlatform({ target }: Platform, stage: string): string {
  const [os, cpu] = target.split("-");
  return pack(stage, { name: `${npmName}-${target}`, os: [os], cpu: [cpu], preferUnplugged: true });
}

export async function packLauncher(): Promise<string> {
  const stage = path.join(dist, "launcher");
  rmSync(stage, { recursive: true, force: true });
  mkdirSync(stage, { recursive: true });
  await build({
    entryPoints: [path.join(__dirname, "launcher.ts")],
    outfile: path.join(stage, "freshet.js"),
    format: "cjs",
    platform: "node",
    target: "node20",
    define: { NPM_NAME: JSON.stringify(npmName) },
  });
  cpSync(path.join(root, "LICENSE"), path.join(stage, "LICENSE"));
  cpSync(path.join(__dirname, "README.md"), path.join(stage, "README.md"));
  const programs = [...builtWithZig, ...builtOnMac].map(({ target }) => [`${npmName}-${target}`, version]);
  return pack(stage, {
    name: npmName,
    bin: { freshet: "freshet.js" },
    engines: project.engines,
    optionalDependencies: Object.fromEntries(programs),
  });
}
