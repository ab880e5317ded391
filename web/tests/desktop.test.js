// The browser's traces and pictures against the desktop's.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { PNG } from "pngjs";
import { CORE_FOLDERS, openCore, openStudio } from "./studio.js";
import { launch, newPage, ROOT, serve } from "./support.js";

/** Those that `tests/product/references.rs` allows another driver. */
const [CHANGED_LEVELS, MEAN_LEVELS, CHANGED_SHARE] = [32, 1.5, 0.015];
const [WIDTH, HEIGHT] = [480, 270];
const EVERY_EXTENSION = /./;
/** The stored pictures are drawn without it, and it sharpens a floor. */
const ANISOTROPY = /anisotropic/;

let browser, server;
before(async () => {
  browser = await launch();
  server = await serve(CORE_FOLDERS);
});
after(() => Promise.all([browser.close(), server.close()]));

async function withCore(t) {
  const page = await newPage(t, browser, server.origin);
  await openCore(page, server.origin);
  return page;
}

test("a scenario's trace is the desktop's, within rounding", async (t) => {
  const path = `${ROOT}assets/scenarios/near-far.toml`;
  const page = await withCore(t);
  const ours = await page.evaluate((text) => window.core.simulate(text, 50), readFileSync(path, "utf8"));
  const theirs = execFileSync(`${ROOT}target/debug/ocularium`, ["simulate", path, "--rate-hz", "50"], {
    encoding: "utf8",
  });
  const [[ourNames, ...ourRows], [names, ...rows]] = [ours, theirs].map((trace) => trace.trim().split("\n"));
  assert.ok(ourNames === names && ourRows.length === rows.length && rows.length > 100);
  const [ourValues, values] = [ourRows, rows].map((rows) => rows.join().split(",").map(Number));
  const worst = values.reduce((worst, value, index) => Math.max(worst, Math.abs(value - ourValues[index])), 0);
  assert.ok(worst < 2e-6, `${worst}`);
});

async function withStudio(t, withheld) {
  const page = await withCore(t);
  await openStudio(page, WIDTH, HEIGHT, withheld);
  return page;
}

/** As a PNG. */
async function pictureOf(page, station, resolution) {
  const keys = `station = '${station}'\nluminance_cd_m2 = 3\ntarget_m = [0, -0.024, 0.2]`;
  const draw = ([scenario, resolution]) => {
    window.studio.compose(scenario, 0.5, false);
    window.studio.draw(resolution);
    return window.canvas.toDataURL();
  };
  const url = await page.evaluate(draw, [`duration_s = 0.5\nspontaneous = false\n[[at]]\n${keys}`, resolution]);
  return Buffer.from(url.split(",")[1], "base64");
}

/** The mean over two pictures' pixels, and the share of those that have plainly changed. */
function difference(...files) {
  const [one, other] = files.map((file) => PNG.sync.read(file).data);
  const levels = Array.from({ length: WIDTH * HEIGHT }, (_, pixel) =>
    Math.max(...[0, 1, 2].map((channel) => Math.abs(one[4 * pixel + channel] - other[4 * pixel + channel]))),
  );
  const mean = levels.reduce((sum, each) => sum + each) / levels.length;
  return { mean, changed: levels.filter((each) => each > CHANGED_LEVELS).length / levels.length };
}

async function assertPictures(t, stations, withheld) {
  const page = await withStudio(t, withheld);
  const faults = [];
  for (const station of stations) {
    const stored = readFileSync(`${ROOT}src/stations/${station}/reference.png`);
    const { mean, changed } = difference(await pictureOf(page, station, 1), stored);
    const result = `${station}: ${mean.toFixed(2)} levels, and ${(100 * changed).toFixed(2)}% changed`;
    t.diagnostic(result);
    if (mean > MEAN_LEVELS || changed > CHANGED_SHARE) faults.push(result);
  }
  assert.deepEqual(faults, []);
}

test("each station's picture is Vulkan's, within a tolerance", async (t) => {
  const folders = readdirSync(`${ROOT}src/stations`, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  assert.ok(folders.length >= 13);
  await assertPictures(
    t,
    folders.map(({ name }) => name),
    ANISOTROPY,
  );
});

test("so are those with a cut, when no extension is offered", (t) =>
  assertPictures(t, ["inside", "pathways"], EVERY_EXTENSION));

test("at a lower resolution, the butterfly on its pad is the same with no extension", async (t) => {
  const pictures = [];
  for (const withheld of [undefined, EVERY_EXTENSION])
    pictures.push(await pictureOf(await withStudio(t, withheld), "clinic", 0.5));
  const { changed } = difference(...pictures);
  assert.ok(changed < 0.0005, `${changed}`);
});

test("at a lower resolution, a picture keeps its colours", async (t) => {
  const page = await withStudio(t);
  const { mean } = difference(await pictureOf(page, "face", 0.5), await pictureOf(page, "face", 1));
  assert.ok(mean < 4, `${mean}`);
});
