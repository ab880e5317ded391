/** Fetches the program and its assets, which all lie beside this script. */

import init, { bindFace, provide, type Visit } from "core";
import { element } from "./elements";
import type { Build } from "./types";

declare const BUILD: Build;
const RETRY_MS = 5000;
/** As it was compiled, for the workers. */
let core: WebAssembly.Module;

async function fetched(path: string): Promise<Response> {
  const response = await fetch(new URL(path, import.meta.url));
  if (!response.ok) throw new Error(`The server has no ${path} (${response.status}).`);
  return response;
}

async function bytesOf(response: Response): Promise<Uint8Array> {
  return new Uint8Array(await response.arrayBuffer());
}

/** All that the first picture needs, with its progress shown. Returns the site's JSON. */
export async function loadProgram(): Promise<string> {
  const progress = element<HTMLProgressElement>("progress");
  progress.max = BUILD.bytes;
  // They are compressed here, since a plain file server compresses nothing.
  const unpacked = async (path: string): Promise<Response> => {
    const counter = new TransformStream<Uint8Array<ArrayBuffer>, BufferSource>({
      transform(chunk, out) {
        progress.value += chunk.length;
        out.enqueue(chunk);
      },
    });
    const { body } = await fetched(`${path}.bin`);
    const stream = body?.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
    return new Response(stream, { headers: { "Content-Type": "application/wasm" } });
  };
  const [face, site] = await Promise.all([
    unpacked("first-face").then(bytesOf),
    unpacked("site").then((response) => response.text()),
    WebAssembly.compileStreaming(unpacked("core")).then((module) => init({ module_or_path: (core = module) })),
  ]);
  provide(BUILD.firstFace, face);
  // Any later wait is of no known length.
  progress.removeAttribute("value");
  return site;
}

/** The worker ends with its job, since a core never gives memory back. */
async function bindInWorker(file: Uint8Array): Promise<Uint8Array> {
  const worker = new Worker(new URL("binder.js", import.meta.url));
  const bound = new Promise<Uint8Array>((resolve, reject) => {
    worker.onmessage = (event: MessageEvent<Uint8Array>) => resolve(event.data);
    worker.onerror = reject;
  });
  worker.postMessage([core, file]);
  return bound.finally(() => worker.terminate());
}

export class Assets {
  /** Those that have lately failed. Each is tried again if it is still wanted. */
  readonly failed = new Set<string>();
  private readonly underWay = new Set<string>();
  private binding: Promise<void> | null = null;

  async fetch(path: string, receive: (path: string, bytes: Uint8Array) => unknown = provide): Promise<void> {
    if (this.underWay.has(path) || this.failed.has(path)) return;
    this.underWay.add(path);
    try {
      await receive(path, await bytesOf(await fetched(path)));
    } catch (error) {
      console.warn(`${path} will be tried again:`, error);
      this.failed.add(path);
      setTimeout(() => this.failed.delete(path), RETRY_MS);
    }
    this.underWay.delete(path);
  }

  /** One at a time, so that leafing through the faces cannot fill the memory. */
  fetchFace(path: string, visit: Visit): void {
    // A learning platform may forbid workers.
    const bind = (file: Uint8Array) => bindInWorker(file).catch(() => bindFace(file));
    const receive = async (path: string, file: Uint8Array) => visit.receiveFace(path, await bind(file));
    this.binding ??= this.fetch(path, receive).finally(() => (this.binding = null));
  }
}
