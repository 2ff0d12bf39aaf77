import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { freePort } from "./ports";
import { Advice, capture, onPath } from "./run";
import { fromApt } from "./tools";
import { eventually } from "./waiting";

/** The folder of PostgreSQL's server programs. With `mayInstall`, as in CI, it uses apt if there are none. */
export function postgresPrograms(mayInstall: boolean): string | undefined {
  const debian = "/usr/lib/postgresql";
  const find = (): string | undefined => {
    const packaged = existsSync(debian) ? readdirSync(debian).map((version) => path.join(debian, version, "bin", "initdb")) : [];
    const initdb = onPath("initdb", ...packaged);
    return initdb && path.dirname(realpathSync(initdb));
  };
  if (!find() && mayInstall) fromApt("postgresql");
  return find();
}

/** A PostgreSQL of its own, in a scratch folder and on loopback. */
export class Postgres {
  private readonly dir = mkdtempSync(path.join(tmpdir(), "freshet-postgres-"));
  /** PostgreSQL refuses to run as root. */
  private readonly account = process.getuid?.() === 0 ? { uid: 65_534, gid: 65_534 } : undefined;
  private server?: ChildProcess;

  private constructor(
    private readonly programs: string,
    private readonly port: number,
  ) {}

  static async create(): Promise<Postgres> {
    const programs = postgresPrograms(false);
    if (!programs) throw new Advice("This needs PostgreSQL's initdb on PATH.");
    const postgres = new Postgres(programs, await freePort());
    if (postgres.account) chownSync(postgres.dir, postgres.account.uid, postgres.account.gid);
    const options = ["--username=freshet", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"];
    capture(path.join(programs, "initdb"), ["-D", postgres.dir, ...options], { cwd: postgres.dir, ...postgres.account });
    await postgres.start();
    return postgres;
  }

  get url(): string {
    return `postgres://freshet@127.0.0.1:${this.port}/postgres?sslmode=disable`;
  }

  async start(): Promise<void> {
    const settings = ["listen_addresses=127.0.0.1", `port=${this.port}`, "unix_socket_directories="].flatMap((each) => [
      "-c",
      each,
    ]);
    const options = { cwd: this.dir, stdio: "ignore", ...this.account } as const;
    this.server = spawn(path.join(this.programs, "postgres"), ["-D", this.dir, ...settings], options);
    await eventually(() => capture(path.join(this.programs, "pg_isready"), ["-d", this.url]));
  }

  /** Stops it as a crash would: with no checkpoint, and no word to its clients. */
  async crash(): Promise<void> {
    if (this.server?.exitCode !== null) return;
    this.server.kill("SIGQUIT");
    await once(this.server, "exit");
  }

  async remove(): Promise<void> {
    await this.crash();
    rmSync(this.dir, { recursive: true, force: true, maxRetries: 5 });
  }
}
