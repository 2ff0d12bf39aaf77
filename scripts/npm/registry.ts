import { writeFileSync } from "node:fs";
import * as path from "node:path";
import { dist, publication } from "../lib/build";
import { project, version } from "../lib/run";

/** The MCP registry lets only a repository's owner publish under that owner's name, and the npm package must claim the same. */
export function mcpName(): string {
  return `io.github.${publication()?.owner ?? "freshet"}/freshet`;
}

/** Writes the MCP registry's entry, which points at the npm launcher, and returns its name. */
export function writeServerJson(): string {
  const published = publication();
  const entry = {
    $schema: "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json",
    name: mcpName(),
    title: "Freshet",
    description: project.description,
    version,
    repository: published && { url: published.repository, source: "github" },
    packages: [
      {
        registryType: "npm",
        identifier: project.config.npmName,
        version,
        transport: { type: "stdio" },
        packageArguments: [{ type: "positional", value: "mcp" }],
      },
    ],
  };
  writeFileSync(path.join(dist, "server.json"), `${JSON.stringify(entry, null, 2)}\n`);
  return "server.json";
}
