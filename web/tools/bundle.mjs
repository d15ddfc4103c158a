// Bundle the worker and the page: node bundle.mjs BUILT SITE
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";

const [built, site] = process.argv.slice(2);
const assets = join(site, "rlkatas-assets");

async function bundle(entry, constants) {
  const { metafile } = await build({
    entryPoints: [entry],
    outdir: assets,
    entryNames: "[name]-[hash]",
    bundle: true,
    minify: true,
    metafile: true,
    format: "esm",
    target: "es2022",
    alias: { built },
    loader: { ".bin": "file" },
    external: ["node:*", "ws"], // Pyodide asks for these only under Node
    define: Object.fromEntries(Object.entries(constants).map(([k, v]) => [k, JSON.stringify(v)])),
    logLevel: "error",
  });
  const named = (end) => basename(Object.keys(metafile.outputs).find((o) => o.endsWith(end)) ?? "");
  return { script: named(".js"), style: named(".css"), inputs: Object.keys(metafile.inputs) };
}

function notices(inputs) {
  const homes = new Set(inputs.map((path) => path.match(/node_modules\/(@[^/]+\/)?[^/]+/)?.[0]));
  return [...homes].filter(Boolean).map((home) => {
    const { name, version, license, homepage } = JSON.parse(readFileSync(`${home}/package.json`));
    const file = readdirSync(home).find((each) => /^licen[cs]e/i.test(each));
    return `${name} ${version} (${license})\n\n${file ? readFileSync(join(home, file)) : homepage}`;
  });
}

const downloads = readdirSync(built).filter((name) => name.endsWith(".bin"));
const worker = await bundle("src/python/worker.ts", {
  DOWNLOAD_BYTES: downloads.reduce((sum, name) => sum + statSync(join(built, name)).size, 0),
});
const page = await bundle("src/main.tsx", {
  WORKER_FILE: worker.script,
});
const html = readFileSync("src/index.html", "utf8");
writeFileSync(
  join(site, "index.html"),
  html.replace("SCRIPT", page.script).replace("STYLE", page.style),
);
writeFileSync(
  join(assets, "licences.txt"),
  [
    `rlkatas\n\n${readFileSync("../LICENSE")}`,
    "Each Python package's licence is in its .dist-info folder, in packages-*.bin, a gzipped zip.",
    ...notices([...worker.inputs, ...page.inputs]),
  ].join("\n\n----------\n\n"),
);
