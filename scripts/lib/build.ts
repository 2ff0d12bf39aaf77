import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";
import { exe, root, run, version } from "./run";
import { requireGo } from "./tools";

const target = `${process.platform}-${process.arch}`;
const dist = path.join(root, "dist");
export const binaryPath = path.join(dist, `freshet${exe}`);
export const vsixPath = path.join(dist, `freshet-${target}-${version}.vsix`);

export function buildBinary(): void {
  requireGo();
  const flags = `-s -w -X freshet/server/internal/cli.Version=${version}`;
  run("go", ["build", "-ldflags", flags, "-o", binaryPath, "./server/cmd/freshet"], {
    env: { ...process.env, CGO_ENABLED: "1" },
  });
}

/** Packs the extension with the built binary inside it. The version comes from the root package.json alone. */
export async function buildVsix(): Promise<void> {
  const source = path.join(root, "extension");
  const stage = path.join(dist, "extension");
  rmSync(stage, { recursive: true, force: true });
  mkdirSync(stage, { recursive: true });
  await build({
    entryPoints: [path.join(source, "src", "extension.ts")],
    outfile: path.join(stage, "extension.js"),
    bundle: true,
    minify: true,
    keepNames: true,
    platform: "node",
    target: "node20",
    external: ["vscode"],
  });
  cpSync(binaryPath, path.join(stage, "bin", `freshet${exe}`));
  cpSync(path.join(root, "LICENSE"), path.join(stage, "LICENSE"));
  for (const name of ["media", "l10n", "package.nls.json", "package.nls.tr.json", "README.md"]) {
    cpSync(path.join(source, name), path.join(stage, name), { recursive: true });
  }
  const manifest: object = JSON.parse(readFileSync(path.join(source, "package.json"), "utf8"));
  writeFileSync(path.join(stage, "package.json"), JSON.stringify({ ...manifest, version, files: ["**"] }, null, 2));
  await createVSIX({
    cwd: stage,
    packagePath: vsixPath,
    target,
    dependencies: false,
    allowMissingRepository: true,
    rewriteRelativeLinks: false,
  });
}
