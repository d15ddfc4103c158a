/** Loads Python, and hands it the page's calls. */

import packagesAddress from "built/packages.bin";
import runtimeAddress from "built/runtime.bin";
import stdlibAddress from "built/stdlib.bin";
import { loadPyodide, type PyodideAPI } from "pyodide";
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import { info } from "pyodide/pyodide-lock.json";
import { type News, type Question, UPLOADS } from "./messages";

const MOST_BYTES = 2 ** 29; // WebAssembly never gives memory back, but a new worker does

const tell = (news: News) => postMessage(news);
let received = 0;

async function download(address: string): Promise<Blob> {
  const response = await fetch(new URL(address, import.meta.url));
  if (!response.ok || !response.body) throw new Error(`${address} gave ${response.status}`);
  const counter = new TransformStream<Uint8Array<ArrayBuffer>, BufferSource>({
    transform(chunk, next) {
      received += chunk.length;
      tell({ kind: "loading", share: received / DOWNLOAD_BYTES });
      next.enqueue(chunk);
    },
  });
  const unzipped = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
  return new Response(unzipped).blob();
}

async function load(): Promise<PyodideAPI> {
  const [runtime, stdlib, packages] = await Promise.all([
    download(runtimeAddress),
    download(stdlibAddress),
    download(packagesAddress),
  ]);
  // Pyodide fetches its own two files. It gets them from here, and nothing fetches again.
  const files: Record<string, Response> = {
    "pyodide.asm.wasm": new Response(runtime, { headers: { "Content-Type": "application/wasm" } }),
    "python_stdlib.zip": new Response(stdlib),
  };
  globalThis.fetch = async (address) =>
    files[String(address).split("/").pop() ?? ""] ?? Response.error();
  const python = await loadPyodide({
    indexURL: new URL(".", import.meta.url).href,
    createPyodideModule,
    lockFileContents: JSON.stringify({ info, packages: {} }),
    jsglobals: {},
    env: { PYTHONPATH: "/site", PYTHONHASHSEED: "0", PYTHONBREAKPOINT: "0" },
  });
  python.unpackArchive(await packages.arrayBuffer(), "zip", { extractDir: "/site" });
  python.pyimport("importlib").invalidate_caches();
  python.FS.mkdir(UPLOADS);
  return python;
}

async function serve() {
  const python = await load();
  const { answer } = python.pyimport("rlkatas_web.calls");
  const ask = (name: string, args: unknown) => {
    const reply = answer(name, JSON.stringify(args));
    const plain = reply.toJs({ dict_converter: Object.fromEntries, create_pyproxies: false });
    reply.destroy();
    return plain;
  };
  self.onmessage = ({ data: { name, args, uploads } }: MessageEvent<Question>) => {
    try {
      if (uploads) python.FS.mount(python.FS.filesystems.WORKERFS, { blobs: uploads }, UPLOADS);
      const reply = ask(name, args);
      if (uploads) python.FS.unmount(UPLOADS);
      const { _module } = python as unknown as { _module: { HEAP8: Int8Array } };
      tell({ kind: "answer", ...reply, isBloated: _module.HEAP8.length > MOST_BYTES });
    } catch (error) {
      tell({ kind: "failed", reason: String(error) });
    }
  };
  tell({ kind: "ready", slowness: ask("slowness", {}).result });
}

serve().catch((error) => tell({ kind: "failed", reason: String(error) }));
