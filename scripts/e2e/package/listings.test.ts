import { existsSync, readFileSync, rmSync } from "node:fs";
import * as path from "node:path";
import { readVSIXPackage, readZip } from "@vscode/vsce/out/zip";
import { expect, onTestFinished, test, vi } from "vitest";
import { buildVsix, dist, packageName } from "../../lib/build";
import { thisPlatform } from "../../lib/platforms";
import { capture, root, version } from "../../lib/run";
import { npmName } from "../../npm/packages";

const manifestOf = (name) =>
  JSON.parse(capture("tar", ["-xzOf", `${name}-${version}.tgz`, "package/package.json"], { cwd: dist }));

test("the MCP registry's entry names the npm launcher, which claims the entry's name", () => {
  const entry = JSON.parse(readFileSync(path.join(dist, "server.json"), "utf8"));
  const launcher = manifestOf(npmName);
  expect(entry).toMatchObject({
    name: launcher.mcpName,
    version,
    packages: [{ identifier: launcher.name, version: launcher.version, packageArguments: [{ value: "mcp" }] }],
  });
  expect(entry.description.length).toBeLessThanOrEqual(100);
});

test.runIf(process.platform === "linux")("a Linux package says which C library its program needs", () => {
  const isGlibc = capture("ldd", [path.join(dist, "archive", "freshet")]).includes("libc.so.6");
  expect(manifestOf(`${npmName}-${thisPlatform.target}`).libc).toEqual([isGlibc ? "glibc" : "musl"]);
});

test("built on GitHub, the extension has its links, and its pictures and changelog point at files of that commit", async () => {
  const repository = "https://github.com/tide/pool";
  vi.stubEnv("GITHUB_SERVER_URL", "https://github.com");
  vi.stubEnv("GITHUB_REPOSITORY", "tide/pool");
  vi.stubEnv("GITHUB_SHA", "abc");
  const platform = { ...thisPlatform, name: "listing" };
  const vsix = path.join(dist, `${packageName(platform)}.vsix`);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(vsix, { force: true });
  });
  // Any small file can stand in for the program.
  await buildVsix(platform, path.join(root, "LICENSE"));

  const { manifest } = await readVSIXPackage(vsix);
  expect(manifest).toMatchObject({ repository: { url: repository }, bugs: { url: `${repository}/issues` } });
  const pages = await readZip(vsix, (name) => /^extension\/(readme|changelog)\.md$/.test(name));
  expect(pages.size).toBe(2);
  const links = [...pages.values()].flatMap((page) => page.toString().match(/(?<=\]\()[^)#]+/g) ?? []);
  const files = [manifest.homepage, ...links].map((link) =>
    link.replace(new RegExp(`^${repository}/(raw|blob)/abc/`), root + path.sep),
  );
  expect(files.filter((file) => !file.startsWith(root) || !existsSync(file))).toEqual([]);
  expect(links).toContainEqual(expect.stringMatching(/\/raw\/abc\/extension\/media\/.*\.png$/));
});
