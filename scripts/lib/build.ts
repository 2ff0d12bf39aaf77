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

interface Publication {
  owner: string;
  repository: string;
  /** Where this commit's files are shown, and where they are served as they are. */
  pages: string;
  raw: string;
}

/** Where the source is on the web. Only a build on GitHub knows. */
export function publication(): Publication | undefined {
  const { GITHUB_SERVER_URL, GITHUB_REPOSITORY, GITHUB_SHA } = process.env;
  if (!GITHUB_REPOSITORY) return undefined;
  const repository = `${GITHUB_SERVER_URL}/${GITHUB_REPOSITORY}`;
  const owner = path.posix.dirname(GITHUB_REPOSITORY);
  return { owner, repository, pages: `${repository}/blob/${GITHUB_SHA}`, raw: `${repository}/raw/${GITHUB_SHA}` };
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
  for (const name of ["LICENSE", "CHANGELOG.md"]) cpSync(path.join(root, name), path.join(stage, name));
  for (const name of ["media", "l10n", "schemas", "package.nls.json", "package.nls.tr.json", "README.md"]) {
    cpSync(path.join(source, name), path.join(stage, name), { recursive: true });
  }
  const published = publication();
  const links = published && {
    repository: { type: "git", url: published.repository },
    homepage: `${published.pages}/docs/editor.md`,
    bugs: { url: `${published.repository}/issues` },
  };
  const manifest: object = JSON.parse(readFileSync(path.join(source, "package.json"), "utf8"));
  writeFileSync(path.join(stage, "package.json"), JSON.stringify({ ...manifest, version, ...links, files: ["**"] }, null, 2));
  await createVSIX({
    cwd: stage,
    packagePath: path.join(dist, `${packageName(platform)}.vsix`),
    target: platform.target,
    // The Marketplace shows pictures only from the web. Those are the README's, and the relative links are the changelog's.
    baseImagesUrl: published && `${published.raw}/extension`,
    baseContentUrl: published?.pages,
    dependencies: false,
    allowMissingRepository: true,
    rewriteRelativeLinks: published !== undefined,
  });
}
