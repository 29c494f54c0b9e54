// The browser of the benchmarks: `$CHROMIUM`, or else Chromium on `PATH`.

import fs from "node:fs";
import path from "node:path";

import { chromium } from "playwright-core";

export function launchBrowser() {
  const onPath = (process.env.PATH ?? "").split(path.delimiter).map((folder) => path.join(folder, "chromium"));
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath.find(fs.existsSync), args: ["--disable-gpu"] });
}
