import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { pages } from "./blocks.js";

const proseOf = (path) => readFileSync(path, "utf8").replace(/^ *```[\s\S]*?^ *```$/gm, "");

/** As GitHub makes them from headings, and those that are written out. */
function anchorsOf(path) {
  return [...proseOf(path).matchAll(/^#+ (.*)|<a id="(.*?)">/gm)].map(
    ([, heading, id]) =>
      id ??
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
  );
}

function linksOf(path) {
  return [...proseOf(path).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, file, anchor]) => ({
    target: file ? join(dirname(path), file) : path,
    anchor,
  }));
}

test.for(pages)("every link in $path leads somewhere", ({ path }) => {
  const isBroken = ({ target, anchor }) => !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
  expect(linksOf(path).filter(isBroken)).toEqual([]);
});

test("the README links to every page of the manual", () => {
  const manual = pages.map(({ path }) => path).filter((path) => path.startsWith("docs/"));
  expect(linksOf("README.md").map(({ target }) => target)).toEqual(expect.arrayContaining(manual));
});
