import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";
import { goModules, notices, npmPackages } from "./notices";
import { type Platform, thisPlatform } from "./platforms";
import { root, run, version } from "./run";
import { requireGo } from "./tools";

export const dist = path.join(root, "dist");
export const binaryPath = path.join(dist, `freshet${thisPlatform.exe}`);
export const vsixPath = path.join(dist, `${packageName(thisPlatform)}.vsix`);

export function packageName({ name }: Platform): string {
  return `freshet-${name}-${version}`;
}

export function buildBinary(platform = thisPlatform, file = binaryPath): void {
  requireGo();
  // zig keeps the C code's debugging data unless it is told too.
  const flags = `-s -w ${platform.env.CC?.startsWith("zig") ? "-extldflags=-s " : ""}-X freshet/server/internal/cli.Version=${version}`;
  run("go", ["build", "-ldflags", flags, "-o", file, "./server/cmd/freshet"], {
    env: { ...process.env, CGO_ENABLED: "1", ...platform.env },
  });
}

/** The Marketplace shows a README's pictures only from the web, so a release built on GitHub points them at its commit. */
export function publication(): { repository?: string; baseImagesUrl?: string } {
  const { GITHUB_SERVER_URL, GITHUB_REPOSITORY, GITHUB_SHA } = process.env;
  const repository = `${GITHUB_SERVER_URL}/${GITHUB_REPOSITORY}`;
  return GITHUB_REPOSITORY ? { repository, baseImagesUrl: `${repository}/raw/${GITHUB_SHA}/extension` } : {};
}

/** Packs the extension with a built binary inside it. The version comes from the root package.json alone. */
export async function buildVsix(platform = thisPlatform, binary = binaryPath): Promise<void> {
  const source = path.join(root, "extension");
  const stage = path.join(dist, "extension");
  rmSync(stage, { recursive: true, force: true });
  mkdirSync(stage, { recursive: true });
  const { metafile } = await build({
    metafile: true,
    entryPoints: [path.join(source, "src", "extension.ts")],
    outfile: path.join(stage, "extension.js"),
    bundle: true,
    minify: true,
    keepNames: true,
    platform: "node",
    target: "node20",
    external: ["vscode"],
  });
  cpSync(binary, path.join(stage, "bin", `freshet${platform.exe}`));
  writeFileSync(
    path.join(stage, "NOTICES.txt"),
    notices(new Map([...goModules(), ...npmPackages(Object.keys(metafile.inputs))])),
  );
  cpSync(path.join(root, "LICENSE"), path.join(stage, "LICENSE"));
  for (const name of ["media", "l10n", "schemas", "package.nls.json", "package.nls.tr.json", "README.md"]) {
    cpSync(path.join(source, name), path.join(stage, name), { recursive: true });
  }
  const { repository, baseImagesUrl } = publication();
  const manifest: object = JSON.parse(readFileSync(path.join(source, "package.json"), "utf8"));
  writeFileSync(path.join(stage, "package.json"), JSON.stringify({ ...manifest, version, repository, files: ["**"] }, null, 2));
  await createVSIX({
    cwd: stage,
    packagePath: path.join(dist, `${packageName(platform)}.vsix`),
    target: platform.target,
    baseImagesUrl,
    dependencies: false,
    allowMissingRepository: true,
    rewriteRelativeLinks: repository !== undefined,
  });
}
