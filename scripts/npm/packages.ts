import { cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { build } from "esbuild";
import { dist, publication } from "../lib/build";
import { builtOnMac, builtWithZig, type Platform } from "../lib/platforms";
import { capture, project, root, version } from "../lib/run";
import { mcpName } from "./registry";

export const { npmName } = project.config;

/** Packs a folder with a manifest, and returns the tarball's name. No package has a script. */
function pack(stage: string, manifest: object): string {
  const { description, license } = project;
  const whole = { version, description, license, repository: publication()?.repository, ...manifest };
  writeFileSync(path.join(stage, "package.json"), JSON.stringify(whole, null, 2));
  return capture("npm", ["pack", "--silent", "--pack-destination", dist], { cwd: stage }).trim();
}

/** `stage` has the platform's program, and the licences of what is in it. */
export function packPlatform(platform: Platform, stage: string): string {
  const [os, cpu] = platform.target.split("-");
  const libc = os === "linux" ? [libcOf(platform)] : undefined;
  return pack(stage, { name: `${npmName}-${platform.target}`, os: [os], cpu: [cpu], libc, preferUnplugged: true });
}

/** zig is told to link glibc. The system's compiler links what Node runs on. */
function libcOf({ env }: Platform): string {
  const { header } = process.report.getReport() as { header: { glibcVersionRuntime?: string } };
  return env.CC || header.glibcVersionRuntime ? "glibc" : "musl";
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
    mcpName: mcpName(),
    bin: { freshet: "freshet.js" },
    engines: project.engines,
    optionalDependencies: Object.fromEntries(programs),
  });
}
