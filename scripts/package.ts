import { createHash } from "node:crypto";
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { buildBinary, buildVsix, dist, packageName } from "./lib/build";
import { goModules, notices } from "./lib/notices";
import { builtOnMac, builtWithZig, type Platform, thisPlatform } from "./lib/platforms";
import { Advice, main, onPath, root, run, step } from "./lib/run";
import { packLauncher, packPlatform } from "./npm/packages";
import { writeServerJson } from "./npm/registry";
import { packPlugins } from "./plugins/packages";

function buildablePlatforms(): Platform[] {
  const others = [...(process.platform === "darwin" ? builtOnMac : []), ...(onPath("zig") ? builtWithZig : [])];
  return others.some(({ name }) => name === thisPlatform.name) ? others : [thisPlatform, ...others];
}

async function pack(platform: Platform): Promise<string[]> {
  const name = packageName(platform);
  const stage = path.join(dist, "archive");
  const binary = path.join(stage, `freshet${platform.exe}`);
  rmSync(stage, { recursive: true, force: true });
  mkdirSync(stage, { recursive: true });
  buildBinary(platform, binary);
  await buildVsix(platform, binary);
  cpSync(path.join(root, "LICENSE"), path.join(stage, "LICENSE"));
  writeFileSync(path.join(stage, "NOTICES.txt"), notices(goModules()));
  // Relative names, because GNU tar reads C: as a host.
  run("tar", ["-czf", `../${name}.tar.gz`, path.basename(binary), "LICENSE", "NOTICES.txt"], { cwd: stage });
  return [`${name}.vsix`, `${name}.tar.gz`, ...packPlugins(platform, stage), packPlatform(platform, stage)];
}

main(async () => {
  const [buildable, asked] = [buildablePlatforms(), process.argv.slice(2)];
  const names = buildable.map(({ name }) => name);
  const unknown = asked.find((name) => !names.includes(name));
  if (unknown)
    throw new Advice(
      `This machine builds ${names.join(", ")}, and not ${unknown}. Linux and Windows need zig on PATH, and macOS a Mac.`,
    );
  const files = [await packLauncher(), writeServerJson()];
  for (const platform of buildable.filter(({ name }) => asked.length === 0 || asked.includes(name))) {
    step(platform.name);
    files.push(...(await pack(platform)));
  }
  const sums = files.map(
    (file) =>
      `${createHash("sha256")
        .update(readFileSync(path.join(dist, file)))
        .digest("hex")}  ${file}\n`,
  );
  writeFileSync(path.join(dist, "SHA256SUMS"), sums.join(""));
  console.log(`\nIn ${dist}, with SHA256SUMS:\n${files.join("\n")}`);
});
