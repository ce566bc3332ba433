import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { packageRoot } from "../support/paths.js";
import { MANUAL_PAGES, PAGES } from "./pages.js";

const read = (file: string) => readFileSync(join(packageRoot, file), "utf8");
const proseOf = (page: string) => read(page).replace(/^```[^]*?^```/gm, "");

function anchorsOf(page: string) {
  const headings = proseOf(page).match(/(?<=^#+ ).*/gm) ?? [];
  return headings.map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

function resolves(page: string, link: string) {
  const [file, anchor] = link.split("#");
  const target = file ? join(dirname(page), file) : page;
  return existsSync(join(packageRoot, target)) && (!anchor || anchorsOf(target).includes(anchor));
}

test("every link resolves", () => {
  const broken = PAGES.flatMap((page) => {
    const links =
      proseOf(page)
        .replace(/`[^`\n]*`/g, "")
        .match(/(?<=\]\()(?!https?:)[^)\s]+/g) ?? [];
    return links.filter((link) => !resolves(page, link)).map((link) => `${page}: ${link}`);
  });
  expect(broken).toEqual([]);
  expect(resolves("README.md", "man/lbs.1.md#exit-status")).toBe(true);
  expect(resolves("README.md", "man/lbs.1.md#nowhere")).toBe(false);
});

test("every page starts with its own name", () => {
  const titleOf = (page: string) => basename(page).replace(/(.*)\.(\d)\.md/, "# $1($2) -- ");
  expect(MANUAL_PAGES.filter((page) => !read(page).startsWith(titleOf(page)))).toEqual([]);
});

test("no page or comment points at what a reader of the project cannot open", () => {
  const outside = /(?<![\w.}-])\/(?:work|tmp)\b|\bshared\/|\bissues? #?\d/i;
  const code = ["src", "test", ".config"].flatMap((folder) =>
    readdirSync(join(packageRoot, folder), { recursive: true, encoding: "utf8" })
      .filter((name) => /\.(?:[jt]s|java)$/.test(name))
      .map((name) => join(folder, name)),
  );
  const lines = [
    ...PAGES.flatMap((page) =>
      read(page)
        .split("\n")
        .map((line) => [page, line]),
    ),
    ...code.flatMap((file) => (read(file).match(/(?:^|\s)\/\/ .*|^\s*\/?\*.*/gm) ?? []).map((line) => [file, line])),
  ];
  expect(lines.filter(([, line]) => outside.test(line!))).toEqual([]);
});
