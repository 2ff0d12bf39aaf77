import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import * as path from "node:path";
import { pathToFileURL } from "node:url";
import { linuxArm64, type Platform, windowsX64 } from "./platforms";
import { onPath, run } from "./run";
import type { Scratch } from "./scratch";

/** Another platform's machine, as far as a program can tell. Its paths are this machine's, until `native` spells them. */
export interface Machine {
  /** What runs a program there. */
  launcher: string;
  env: Record<string, string>;
  home: string;
  hasGit: boolean;
  /** Whether one of its programs can start another. */
  startsPrograms: boolean;
  native(location: string): string;
  /** The other names that an assistant may give a file. */
  spellings(location: string): string[];
  /** As VS Code spells it there. */
  uri(location: string): string;
  stop(): void;
}

export interface Emulator {
  platform: Platform;
  /** The programs and files that it needs, and the Debian packages that have them. */
  needs: Record<string, string>;
  start(scratch: Scratch): Machine;
}

const armLibraries = "/usr/aarch64-linux-gnu";

const qemu: Emulator = {
  platform: linuxArm64,
  needs: { "qemu-aarch64": "qemu-user", [`${armLibraries}/lib/libc.so.6`]: "libc6-arm64-cross" },
  start: (scratch) => ({
    launcher: onPath("qemu-aarch64") ?? "",
    env: { ...scratch.env, PATH: scratch.barePath(), QEMU_LD_PREFIX: armLibraries },
    home: scratch.home,
    hasGit: true,
    startsPrograms: existsSync("/proc/sys/fs/binfmt_misc/qemu-aarch64"),
    native: (location) => location,
    spellings: () => [],
    uri: (location) => pathToFileURL(location).href,
    stop() {},
  }),
};

const wine: Emulator = {
  platform: windowsX64,
  needs: { wine: "wine", wineserver: "wine64" },
  start(scratch) {
    const prefix = path.join(scratch.dir, "wine");
    const drive = path.join(prefix, "drive_c");
    const { PATH, HOME, LANG } = scratch.env;
    // Without these libraries, Wine neither downloads Mono and Gecko nor adds to the desktop's menus.
    const env = {
      PATH,
      HOME,
      LANG,
      WINEPREFIX: prefix,
      WINEDEBUG: "-all",
      WINEDLLOVERRIDES: "mscoree,mshtml,winemenubuilder.exe=",
    };
    mkdirSync(prefix);
    // Wine's own services start now, and stay. Started later, they would hold a command's output open.
    run("wineserver", ["--persistent"], { env, stdio: "ignore" });
    run("wine", ["wineboot", "--init"], { env, stdio: "ignore" });
    supplyRandomBytes(path.join(drive, "windows", "system32"));
    return {
      launcher: "wine",
      env,
      home: path.join(drive, "users", userInfo().username),
      hasGit: false,
      startsPrograms: true,
      native: (location) => path.win32.join("C:", path.relative(drive, location)),
      spellings(location) {
        const rest = path.relative(drive, location);
        return [`c:/${rest}`, `/c/${rest}`, `/${rest}`, `C:/${rest.toUpperCase()}`];
      },
      uri: (location) => `file:///c%3A/${encodeURI(path.relative(drive, location))}`,
      stop() {
        for (const flag of ["--kill", "--wait"]) run("wineserver", [flag], { env });
      },
    };
  },
};

const processPrng = `#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return SystemFunction036(data, size); }
`;

/** No Go program starts without ProcessPrng, which Windows 10 has and Wine 8.0 lacks. */
function supplyRandomBytes(system: string): void {
  if (existsSync(path.join(system, "bcryptprimitives.dll"))) return;
  writeFileSync(path.join(system, "prng.c"), processPrng);
  run("zig", ["cc", "-target", "x86_64-windows-gnu", "-shared", "-o", "bcryptprimitives.dll", "prng.c", "-ladvapi32"], {
    cwd: system,
  });
}

export const emulators = [qemu, wine];
