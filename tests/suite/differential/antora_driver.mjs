// Builds each Antora site that is named, after the path of the `antora` program. With none, lists a playbook's keys.
import { realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const [program, ...sites] = process.argv.slice(2);
const require = createRequire(realpathSync(program));

/**
 * The names of the settings in a part of the playbook's schema, with dots between their parts.
 * @param {Record<string, any>} schema
 * @returns {string[]}
 */
function keys(schema) {
  const own = Object.entries(schema).filter(([key]) => key !== "playbook" && !key.startsWith("__"));
  return own.flatMap(([key, part]) => ("default" in part ? [key] : keys(part).map((rest) => `${key}.${rest}`)));
}

if (sites.length === 0) {
  const folder = dirname(require.resolve("@antora/playbook-builder"));
  console.log(keys(require(join(folder, "config/schema.js"))).join("\n"));
}
for (const site of sites) {
  const playbook = require("@antora/playbook-builder")(["--playbook", join(site, "antora-playbook.yml")], {});
  require("@antora/logger").configureLogger({ level: "silent" });
  await require("@antora/site-generator")(playbook);
}
