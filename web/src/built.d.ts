// What the build supplies.

declare const DOWNLOAD_BYTES: number;
/** It is named by its contents, and so by all of the Python code. */
declare const WORKER_FILE: string;

declare module "built/*.bin" {
  const address: string;
  export default address;
}

declare module "built/course.json" {
  const course: import("./python/calls").Course;
  export default course;
}

declare module "pyodide/pyodide.asm.mjs" {
  const create: NonNullable<import("pyodide").PyodideConfig["createPyodideModule"]>;
  export default create;
}

declare module "*.css";
