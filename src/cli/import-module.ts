/** Built as a file of its own: code that `launch.ts` compiles cannot use `import()`. */
export function importModule(url: string): Promise<unknown> {
  return import(url);
}
