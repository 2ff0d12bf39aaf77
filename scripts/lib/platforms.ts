export interface Platform {
  /** As in a package's name. */
  name: string;
  /** As VS Code calls it. */
  target: string;
  exe: string;
  /** What Go needs to build for it. */
  env: Record<string, string>;
}

function platform(os: string, arch: string, env: Record<string, string> = {}): Platform {
  const isWindows = os === "win32";
  return { name: `${isWindows ? "windows" : os}-${arch}`, target: `${os}-${arch}`, exe: isWindows ? ".exe" : "", env };
}

export const thisPlatform = platform(process.platform, process.arch);

// The Linux builds ask for glibc 2.28, as VS Code does.
const linuxX64 = platform("linux", "x64", { GOOS: "linux", GOARCH: "amd64", CC: "zig cc -target x86_64-linux-gnu.2.28" });
export const linuxArm64 = platform("linux", "arm64", {
  GOOS: "linux",
  GOARCH: "arm64",
  CC: "zig cc -target aarch64-linux-gnu.2.28",
});
export const windowsX64 = platform("win32", "x64", { GOOS: "windows", GOARCH: "amd64", CC: "zig cc -target x86_64-windows-gnu" });

/** macOS cannot be linked without Apple's libraries. */
export const builtWithZig = [linuxX64, linuxArm64, windowsX64];

/** A Mac builds for both kinds of Mac. */
export const builtOnMac = [
  platform("darwin", "arm64", { GOARCH: "arm64", CC: "clang -arch arm64" }),
  platform("darwin", "x64", { GOARCH: "amd64", CC: "clang -arch x86_64" }),
];
