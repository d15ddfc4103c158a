// Run rlkatas_web.packing under the browser's own Python: node pack.mjs PACKAGES BUILT
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { loadPyodide } from "pyodide";

const [packages, built] = process.argv.slice(2);
const python = await loadPyodide({ env: { PYTHONPATH: "/site" } });
for (const [inside, outside] of Object.entries({ "/site": packages, "/built": built })) {
  python.FS.mkdir(inside);
  python.mountNodeFS(inside, outside);
}
python.pyimport("importlib").invalidate_caches();
const problem = python.pyimport("rlkatas_web.packing").pack("/built");
if (problem) {
  console.error(problem);
  process.exit(1);
}

// Many file servers compress nothing, so this is done here, and undone in the worker.
const downloads = {
  "runtime.bin": "node_modules/pyodide/pyodide.asm.wasm",
  "stdlib.bin": join(built, "stdlib.zip"),
  "packages.bin": join(built, "packages.zip"),
};
for (const [name, file] of Object.entries(downloads)) {
  writeFileSync(join(built, name), gzipSync(readFileSync(file), { level: 9 }));
}
