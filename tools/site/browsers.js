/** The oldest browsers that are supported, by MDN's names. `check.js` turns older ones away. */
export const OLDEST = { safari: "16.4", safari_ios: "16.4", chrome: "111", firefox: "121" };

/** The same, by esbuild's. */
export const TARGETS = Object.entries(OLDEST).map(([name, version]) => name.replace("safari_", "") + version);
