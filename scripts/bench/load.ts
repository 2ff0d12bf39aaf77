import { connect, type Socket } from "node:net";

const silenceLimit = 60_000;

export type Call = [operation: string, params: object];

/**
 * A member with one connection, whose calls take turns on it. It speaks just enough HTTP for Freshet's
 * answers: the load shares its cores with the server, and Node's own client costs several times as much.
 */
export class Member {
  private socket?: Socket;
  private readonly waiting: { request: string; settle: (ok: boolean) => void }[] = [];
  private head = "";
  private bodyLeft = 0;

  constructor(
    private readonly server: URL,
    private readonly token: string,
  ) {}

  /** Resolves, once the whole answer has come, to whether the call succeeded. */
  call([operation, params]: Call): Promise<boolean> {
    const body = JSON.stringify({ params, request_id: String(Math.random()) });
    const headers = `Host: ${this.server.host}\r\nAuthorization: Bearer ${this.token}\r\nContent-Length: ${Buffer.byteLength(body)}`;
    return new Promise((settle) => {
      if (this.waiting.push({ request: `POST /api/v1/${operation} HTTP/1.1\r\n${headers}\r\n\r\n${body}`, settle }) === 1)
        this.send();
    });
  }

  private send(): void {
    if (!this.waiting[0]) return;
    this.socket ??= this.open();
    this.socket.write(this.waiting[0].request);
  }

  private open(): Socket {
    const buffer = Buffer.alloc(64 << 10);
    const onread = { buffer, callback: (size: number) => this.receive(buffer.subarray(0, size)) };
    return connect({ host: this.server.hostname, port: Number(this.server.port), noDelay: true, onread })
      .setTimeout(silenceLimit, () => this.socket?.destroy())
      .on("error", () => undefined) // "close" follows
      .on("close", () => {
        this.socket = undefined;
        this.finish(false);
      });
  }

  private receive(bytes: Buffer): boolean {
    if (this.bodyLeft === 0) {
      const end = bytes.indexOf("\r\n\r\n");
      this.head = bytes.toString("latin1", 0, end);
      const length = /^content-length: (\d+)/im.exec(this.head);
      if (!length) {
        this.socket?.destroy(); // which fails the call
        return false;
      }
      this.bodyLeft = end + 4 + Number(length[1]);
    }
    this.bodyLeft -= bytes.length;
    if (this.bodyLeft === 0) this.finish(this.head.startsWith("HTTP/1.1 200 "));
    return true;
  }

  private finish(ok: boolean): void {
    this.bodyLeft = 0;
    this.waiting.shift()?.settle(ok);
    this.send();
  }
}

export interface Load {
  /** Requests a second. */
  rate: number;
  warmUpSeconds: number;
  seconds: number;
}

export interface Outcome {
  /** In milliseconds, leaving out the warm-up. */
  latencies: number[];
  errors: number;
}

/** Sends on a fixed schedule and times each call from when it was due, so that a server which falls behind cannot slow the load. */
export function offerLoad({ rate, warmUpSeconds, seconds }: Load, send: (n: number) => Promise<boolean>): Promise<Outcome> {
  const outcome: Outcome = { latencies: [], errors: 0 };
  const total = rate * (warmUpSeconds + seconds);
  const started = performance.now();
  const dueAt = (n: number): number => started + (n * 1000) / rate;
  let [sent, answered] = [0, 0];
  return new Promise((resolve, reject) => {
    const time = async (n: number): Promise<void> => {
      if (!(await send(n))) outcome.errors++;
      if (n >= rate * warmUpSeconds) outcome.latencies.push(performance.now() - dueAt(n));
      if (++answered === total) resolve(outcome);
    };
    const ticker = setInterval(() => {
      while (sent < total && dueAt(sent) <= performance.now()) time(sent++).catch(reject);
      if (sent === total) clearInterval(ticker);
    }, 1);
  });
}
