import { afterAll, beforeAll, expect, test } from "vitest";
import { Postgres } from "../../lib/postgres";
import { TeamServer } from "../../lib/server";
import { eventually } from "../../lib/waiting";
import { person, started } from "../support/teams";

let postgres: Postgres;
beforeAll(async () => {
  postgres = await Postgres.create();
});
afterAll(() => postgres.remove());

test("sixteen clients racing to claim through two servers get one holder", async () => {
  const people = [person(), person()];
  const servers = await Promise.all(people.map(({ scratch }) => started(new TeamServer(scratch, postgres.url))));
  const token = servers[0].createTeam("Race");
  people[0].join(servers[0].url, token);
  people[1].join(servers[1].url, await servers[1].invite(token, "member", "member"));
  for (const title of ["A", "B", "C"]) {
    const { id } = people[0].freshet("add", "memory", "--title", title, "--content", "Text");
    const { refresh_id } = people[1].freshet("refresh", "request", id, "--reason", "Old");
    const claims = await Promise.all(Array.from({ length: 16 }, (_, i) => people[i % 2].attempt("refresh", "claim", refresh_id)));
    expect(claims.map(({ error }) => error?.code ?? "holder").sort()).toEqual([...Array(15).fill("claimed"), "holder"]);
  }
});

const killServer = async (server) => {
  await server.stop("SIGKILL");
  await server.start();
};
const crashPostgres = async () => {
  await postgres.crash();
  await postgres.start();
};

test.for([
  ["killing a server on SQLite", killServer, false],
  ["killing a server on PostgreSQL", killServer, true],
  ["a crash of PostgreSQL", crashPostgres, true],
])("%s in mid-write loses no acknowledged write and repeats none, and clients recover", async ([, disrupt, onPostgres]) => {
  const { scratch, folder, join, freshet } = person();
  const server = await started(new TeamServer(scratch, onPostgres ? postgres.url : undefined, ["--rate-limit", "0"]));
  join(server.url, server.createTeam("Outages"));
  const assistant = await scratch.assistant(folder, "Writer");
  const [acknowledged, refused] = [[], []];
  let [count, isWriting] = [0, true];
  const writers = Array.from({ length: 4 }, async () => {
    while (isWriting) {
      const title = `Entry ${count++}`;
      await assistant.call("pathrule_write_memory", { node_path: "/", title, content: "Text", allow_duplicate: true }).then(
        () => acknowledged.push(title),
        (error) => refused.push({ title, ...JSON.parse(error.message).error }),
      );
    }
  });
  for (let round = 0; round <= 4; round++) {
    const enough = acknowledged.length + 20;
    await eventually(() => expect(acknowledged.length).toBeGreaterThan(enough));
    if (round < 4) await disrupt(server);
  }
  isWriting = false;
  await Promise.all(writers);
  await assistant.close();

  expect(refused.filter(({ code }) => code !== "offline")).toEqual([]);
  const inDoubt = refused.filter(({ message }) => !message.includes("Nothing was changed")).map(({ title }) => title);
  const stored = freshet("list").entries.map(({ title }) => title);
  expect(stored.filter((title) => !inDoubt.includes(title)).sort()).toEqual(acknowledged.sort());
});
