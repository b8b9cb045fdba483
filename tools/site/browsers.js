// The browsers that the site is built for, and those on this machine that test it.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** The oldest that are supported, by MDN's names. `check.js` turns older ones away. */
export const OLDEST = { safari: "16.4", safari_ios: "16.4", chrome: "111", firefox: "121" };

/** The same, by esbuild's. */
export const TARGETS = Object.entries(OLDEST).map(([name, version]) => name.replace("safari_", "") + version);

/** @param {string} variable Of the environment, which may give its path. @param {string[]} commands */
export function findBrowser(variable, commands) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const path = process.env[variable] ?? commands.flatMap((it) => folders.map((folder) => join(folder, it))).find(existsSync);
  if (!path) throw new Error(`Put ${commands.join(" or ")} on PATH, or set ${variable} to its path.`);
  return path;
}
