/** Puts the browser edition together, from the compiled core. `scripts/web` runs it in the repository's root. */

import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { checkSite, initSync, missingLateAssets } from "core";
import { buildSync } from "esbuild";
import escape from "escape-html";
import sirv from "sirv";
import type { Build, SiteFacts } from "../src/types";
import { scormPackage } from "./scorm";
import { gather } from "./site";

const PORT = 8000;
/** From the version's folder, and from the repository. */
const COPIED = {
  "style.css": "web/style.css",
  "icon.svg": "web/icon.svg",
  "typeface.ttf": "assets/fonts/AtkinsonHyperlegibleNext-Medium.ttf",
};
/** The folders of the npm packages that have gone into a bundle. */
const packages = new Set<string>();

function bundled(entry: string, constants: Record<string, unknown>, format: "esm" | "iife"): Uint8Array {
  const define = Object.fromEntries(Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)]));
  const options = { bundle: true, minify: true, write: false, format, target: "es2022", define };
  const alias = { core: "./target/web-core/core.js" };
  const { outputFiles, metafile } = buildSync({ ...options, alias, metafile: true, entryPoints: [entry] });
  for (const path of Object.keys(metafile.inputs)) {
    const folder = /^.*node_modules\/[^/]+/.exec(path);
    if (folder) packages.add(folder[0]);
  }
  return outputFiles?.[0]?.contents ?? new Uint8Array();
}

/** The core's and the assets', which `scripts/web` has gathered, and then those of the packages bundled so far. */
function licences(): Uint8Array {
  const ofPackages = [...packages].sort().flatMap((folder) => {
    const texts = readdirSync(folder).filter((name) => /^licen[cs]e/i.test(name));
    return [
      `======== From ${basename(folder)} ========`,
      ...texts.map((name) => readFileSync(join(folder, name), "utf8")),
    ];
  });
  return Buffer.from([readFileSync("target/web-core/licences.txt", "utf8"), ...ofPackages].join("\n\n"));
}

/** Those that are fetched once the exhibit is running. */
function assets(): [string, Uint8Array][] {
  const paths = ["cast", "voice", "voice/man", "voice/woman"].flatMap((folder) =>
    readdirSync(join("assets", folder)).map((name) => `${folder}/${name}`),
  );
  const wanted = paths.filter((path) => /\.(glb|opus)$/.test(path)).sort();
  return [...missingLateAssets(), ...wanted].map((path) => [path, readFileSync(join("assets", path))]);
}

/** Every file, by its path. All but two are in a folder that is named for their contents, so no two versions mix. */
function edition(core: Uint8Array, gathered: string, site: SiteFacts): Map<string, Uint8Array> {
  const first = { core, site: gathered, "first-face": readFileSync(join("assets", site.firstFace)) };
  const packed = Object.entries(first).map(([name, bytes]) => [`${name}.bin`, gzipSync(bytes, { level: 9 })] as const);
  const build: Build = { firstFace: site.firstFace, bytes: packed.reduce((sum, [, bytes]) => sum + bytes.length, 0) };
  const own = new Map<string, Uint8Array>([
    ["page.js", bundled("web/src/main.ts", { BUILD: build }, "esm")],
    ["binder.js", bundled("web/src/binder.ts", { "import.meta.url": "" }, "iife")],
    ...Object.entries(COPIED).map(([name, path]) => [name, readFileSync(path)] as const),
    ...packed,
    ...assets(),
  ]);
  const template = readFileSync("web/index.html", "utf8");
  const hash = [...own.values()].reduce((hash, bytes) => hash.update(bytes), createHash("sha256").update(template));
  const folder = `version-${hash.digest("hex").slice(0, 12)}`;
  const fields: Record<string, string> = { FOLDER: folder, TITLE: site.title, LANGUAGE: site.language };
  return new Map([
    ...[...own].map(([path, bytes]) => [`${folder}/${path}`, bytes] as const),
    ["index.html", Buffer.from(template.replace(/%([A-Z]+)%/g, (_, name: string) => escape(fields[name])))],
    ["worker.js", bundled("web/src/worker/main.ts", { FOLDER: folder, FILES: [...own.keys()] }, "iife")],
    ["licences.txt", licences()],
  ]);
}

/** It clears away earlier versions, and nothing else. */
function save(files: Map<string, Uint8Array>, out: string): void {
  mkdirSync(out, { recursive: true });
  for (const old of readdirSync(out).filter((name) => /^version-[0-9a-f]{12}$/.test(name))) {
    rmSync(join(out, old), { recursive: true });
  }
  for (const [path, bytes] of files) {
    mkdirSync(dirname(join(out, path)), { recursive: true });
    writeFileSync(join(out, path), bytes);
  }
}

function main(): void {
  const text = { type: "string" } as const;
  const { values } = parseArgs({ options: { site: text, scorm: text, out: text, serve: { type: "boolean" } } });
  const fromCaller = (path: string | undefined) => path && resolve(process.env.CALLED_IN ?? ".", path);
  const core = readFileSync("target/web-core/core_bg.wasm");
  initSync({ module: core });
  const gathered = gather(fromCaller(values.site));
  const site = JSON.parse(checkSite(gathered)) as SiteFacts;
  const files = edition(core, gathered, site);
  const scorm = values.scorm === undefined ? undefined : scormPackage(values.scorm, site, files);
  const out = fromCaller(values.out) ?? "target/web";
  save(files, out);
  console.log(`The exhibit is in ${out}`);
  if (scorm) {
    const path = `${resolve(out)}-${values.scorm}.zip`;
    writeFileSync(path, scorm);
    console.log(`The SCORM package is ${path}`);
  }
  if (values.serve) {
    createServer(sirv(out, { dev: true })).listen(PORT, "127.0.0.1", () =>
      console.log(`Open http://127.0.0.1:${PORT}/`),
    );
  }
}

try {
  main();
} catch (error) {
  console.error(`error: ${(error as Error).message}`);
  process.exitCode = 1;
}
