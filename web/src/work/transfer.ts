/** Work goes out as a zipped workspace, and comes in as a zip, a folder or one file. */

import { course } from "../course";
import type { Kata } from "../python/calls";
import { call } from "../python/client";
import { UPLOADS } from "../python/messages";
import { backUp, pathOf, replace } from "./files";
import { note, progressOf, work } from "./progress";

export function download(name: string, content: BlobPart) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content]));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export async function exportWork(): Promise<string> {
  download("katas.zip", await call("export", { work: work() }));
  return "Your work is in katas.zip, among your downloads.";
}

/** Says what it did. A stub never replaces anything. */
export async function importWork(chosen: File[], current: Kata): Promise<string> {
  const uploads = chosen.map((data) => ({ name: data.webkitRelativePath || data.name, data }));
  const read = await call("read_upload", { folder: UPLOADS, kata: current.name }, { uploads });
  const answered: string[] = [];
  let displaced = 0;
  for (const [path, text] of Object.entries(read.files)) {
    const kata = course.katas.find((each) => pathOf(each) === path);
    const original = path.match(/^(.*)\.\d+\.bak$/)?.[1];
    if (original) backUp(original, text);
    else if (text !== kata?.stub) {
      displaced += Number(replace(path, text));
      if (kata) answered.push(kata.name);
    }
  }
  for (const [name, notes] of Object.entries(read.progress)) {
    note(name, { notes: { ...notes, ...progressOf(name).notes } });
  }
  for (const name of answered) note(name, { build: `imported ${Date.now()}` }); // so that it is checked
  return [
    answered.length ? `Imported ${answered.join(", ")}.` : "No kata in it had been started.",
    displaced && "What it replaced is kept under Versions.",
    read.left_out.length && `Left out, as too large or not text: ${read.left_out.join(", ")}.`,
  ]
    .filter(Boolean)
    .join(" ");
}
