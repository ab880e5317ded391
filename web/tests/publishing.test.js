// What `scripts/web` makes: a site's own edition, one that works offline, and SCORM packages.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, before, test } from "node:test";
import { unzipSync } from "fflate";
import { doFirstLesson, frames, launch, newPage, open, ROOT, serve, state, until } from "./support.js";

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

function write(folder, files) {
  for (const [path, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), contents);
  }
}

/** A folder of these files, with `build` to run the script there. Its `out` and `course` are served. */
async function school(t, files) {
  const folder = mkdtempSync(join(tmpdir(), "ocularium-"));
  write(folder, files);
  const server = await serve({ out: join(folder, "out"), course: join(folder, "course") });
  t.after(async () => {
    // A page may still be fetching in the background.
    await Promise.all(browser.contexts().map((context) => context.close()));
    await server.close();
    rmSync(folder, { recursive: true });
  });
  const build = (...options) =>
    execFileSync(`${ROOT}scripts/web`, ["--out", "out", ...options], { cwd: folder, stdio: "pipe" });
  return { folder, server, build };
}

test("a site's title, language and case are built in, and its kiosk resets itself", async (t) => {
  const { folder, server, build } = await school(t, {
    "site.toml": '\ufefftitle = "Zoë\'s <i>eyes</i> & $1"\r\nlanguage = "es"\r\nidle_s = 5\r\ncountdown_s = 3\r\n',
    "cases/twin.toml": "diagnosis = 'horner'\ncomplaint = 'My <b>lid</b> droops'\ntests = ['darkness']",
    "wrong.toml": "\nstations = ['pubs']",
  });
  assert.throws(() => build("--site", "wrong.toml"), /wrong.toml: line 2.*`pub`/);
  build("--site", join(folder, "site.toml"));
  const page = await newPage(t, browser, server.origin);
  await open(page, `${server.origin}/out/?case=twin`);
  assert.equal(await page.title(), "Zoë's <i>eyes</i> & $1");
  await page.getByRole("button", { name: "Compartir" }).waitFor();
  await page.locator("#side").getByText("My <b>lid</b> droops").waitFor();

  await open(page, `${server.origin}/out/?kiosk`);
  assert.equal(await page.locator("header button:visible").count(), 0);
  await frames(page, 2);
  await page.locator("#picture").click();
  await until(page, (now) => now.introduction_step > 0);
  await until(page, (now) => now.introduction_step === 0);
});

test("a site's own head and person are built in, with the files beside them, and a bad one is named", async (t) => {
  const glb = readFileSync(`${ROOT}assets/cast/old-man-coarse.glb`);
  const jsonEnd = 20 + glb.readUInt32LE(12);
  const model = JSON.parse(glb.subarray(20, jsonEnd));
  model.buffers[0].uri = "our%20head.bin";
  const site = (file) => `face = 'Ours'\n[[head]]\nname = 'Ours'\nfile = '${file}'`;
  const { server, build } = await school(t, {
    "heads/ours.gltf": JSON.stringify(model),
    "heads/our head.bin": glb.subarray(jsonEnd + 8),
    "ada.glb": readFileSync(`${ROOT}tests/inputs/models/person-t-pose.glb`),
    "site.toml": `${site("heads/ours.gltf")}\n[[person]]\nname = 'Ada'\nfile = 'ada.glb'\nage_years = 36\nheight_cm = 165`,
    "wrong.toml": site("site.toml"),
  });
  assert.throws(() => build("--site", "wrong.toml"), /cannot bind site.toml/);
  build("--site", "site.toml");
  const page = await newPage(t, browser, server.origin);
  await open(page, `${server.origin}/out/?station=face`);
  await page.locator("#console").getByText("Ours").waitFor();
  await frames(page, 2);
  await open(page, `${server.origin}/out/?station=pub`);
  await until(page, (now) => now.people === 10);
  await frames(page, 2);
});

test("it works offline, and a new version replaces the old whole", async (t) => {
  const { server, build } = await school(t, { "new.toml": "title = 'New'" });
  const page = await newPage(t, browser, server.origin, { serviceWorkers: "allow" });
  const keptVersion = async (other) => {
    // The exhibit would only slow the download.
    await page.goto(`${server.origin}/out/licences.txt`);
    for (;;) {
      const [isSettled, names] = await page.evaluate(async () => {
        const { installing, waiting, active } = await navigator.serviceWorker.ready;
        return [!installing && !waiting && active.state === "activated", await caches.keys()];
      });
      if (isSettled && names.length === 1 && names[0] !== other) return names[0];
      await new Promise((resolve) => setTimeout(resolve, 200));
    }
  };
  const visit = async () => {
    await open(page, `${server.origin}/out/?station=face`);
    await page.evaluate(() =>
      navigator.serviceWorker
        .register("worker.js")
        .then((worker) => worker.update())
        .then(() => {}),
    );
  };
  await page.route("**/favicon.ico", (route) => route.fulfill());
  build();
  await visit();
  const first = await keptVersion();
  build("--site", "new.toml");
  await visit();
  await keptVersion(first);

  await server.close();
  await open(page, `${server.origin}/out/?station=pub`);
  await page.locator("#loading").waitFor({ state: "hidden" });
  assert.ok((await page.title()) === "New" && (await state(page)).people > 0);
});

/** Unpacks a package, and opens what its manifest names in a frame of a learning platform. */
async function onPlatform(t, name, files, ...options) {
  const { folder, server, build } = await school(t, files);
  build("--scorm", name, ...options);
  const packed = unzipSync(readFileSync(join(folder, `out-${name}.zip`)));
  write(join(folder, "course"), { ...packed, "player.html": '<link rel="icon" href="data:,"><body style="margin:0">' });
  const page = await newPage(t, browser, server.origin);
  await page.goto(`${server.origin}/course/player.html`);
  await page.addScriptTag({ path: `${ROOT}web/node_modules/scorm-again/dist/scorm12.min.js` });
  const listed = await page.evaluate(async (text) => {
    window.API = new window.Scorm12API({ logLevel: 5 });
    const manifest = new DOMParser().parseFromString(text, "application/xml");
    const src = manifest.querySelector("resource").getAttribute("href");
    const frame = Object.assign(document.createElement("iframe"), { src, width: 630, height: 550 });
    await new Promise((resolve) => document.body.append(Object.assign(frame, { onload: resolve })));
    await frame.contentWindow.ocularium.ready;
    frame.focus();
    return [...manifest.querySelectorAll("file")].map((file) => file.getAttribute("href"));
  }, Buffer.from(packed["imsmanifest.xml"]).toString());
  assert.deepEqual([...listed, "imsmanifest.xml"].sort(), Object.keys(packed).sort());
  const reported = () => page.evaluate(() => [window.API.cmi.core.lesson_status, window.API.cmi.core.score.raw]);
  assert.deepEqual(await reported(), ["incomplete", ""]);
  return { page, frame: page.frames()[1], reported };
}

test("a lesson's package reports its completion and its score", async (t) => {
  const { page, frame, reported } = await onPlatform(t, "1-near-and-far", {});
  await doFirstLesson(frame, page.keyboard);
  const [, right, asked] = (await frame.locator("#console").innerText()).match(/got (\d) of (\d)/);
  assert.deepEqual(await reported(), ["completed", String(Math.round((100 * right) / asked))]);
});

test("so does an exam's", async (t) => {
  const site = { "site.toml": "exam = { cases = ['rapd'] }" };
  const { frame, reported } = await onPlatform(t, "exam", site, "--site", "site.toml");
  const answer = async (names) => {
    for (const name of names) {
      await frame.getByRole("button", { name }).first().dispatchEvent("click");
      await frames(frame, 2);
    }
  };
  await answer([/^Begin/, /^Answer$/, /afferent/i, /^Both$/, /^That is my answer$/]);
  // The diagnosis is right, and the side is not.
  assert.deepEqual(await reported(), ["completed", "50"]);
  await answer([/^Next candidate/, /^Begin/, /^Answer$/, /^Horner|^Adie/, /^Both$/, /^That is my answer$/]);
  assert.deepEqual(await reported(), ["completed", "50"], "only the first try counts");
});
