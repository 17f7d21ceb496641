import { invalid, quoted } from "../../base/errors.js";

const DIVIDED_ARCHIVES = "astro-ph cond-mat cs econ eess math nlin physics q-bio q-fin stat".split(" ");
const WHOLE_ARCHIVES = "gr-qc hep-ex hep-lat hep-ph hep-th math-ph nucl-ex nucl-th quant-ph".split(" ");
const DEFAULT_CATEGORY = "cs.ai";
const MAX_TERMS = 12;
const OPERATOR = /^(OR|NOT|ANDNOT)$|^\(*(all|ti|abs|au|cat):/;

/** Builds an arXiv query from a lower-case category and free text. Search syntax in the text is rejected. */
export function arxivSearch(category: string, query: string): string {
  const within = category || (query ? "" : DEFAULT_CATEGORY);
  return [...(within ? [categoryClause(within)] : []), ...(query ? termClauses(query) : [])].join(" AND ");
}

function categoryClause(category: string): string {
  const [archive = "", subject] = category.split(".");
  if (WHOLE_ARCHIVES.includes(category)) return `cat:${category}`;
  if (!DIVIDED_ARCHIVES.includes(archive))
    throw invalid(`category must be an arXiv category, such as cs.AI, hep-th or math, not ${quoted(category)}.`);
  // Two-letter subjects are upper case (cs.AI), and longer ones lower (physics.optics).
  return `cat:${archive}.${subject?.length === 2 ? subject.toUpperCase() : (subject ?? "*")}`;
}

function termClauses(query: string): string[] {
  const terms = (query.match(/"[^"]*"|[^\s"]+/g) ?? []).flatMap((term) => {
    // Searched for as words, these would find nothing, or the wrong papers.
    if (OPERATOR.test(term))
      throw invalid(`query takes words and "phrases" that must all occur, not search syntax such as ${quoted(term)}.`);
    if (term === "AND") return [];
    const words = term.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu);
    return words ? [words.length > 1 ? `all:"${words.join(" ")}"` : `all:${words[0]}`] : [];
  });
  if (terms.length === 0 || terms.length > MAX_TERMS)
    throw invalid(`query must have 1 to ${MAX_TERMS} words or phrases, not ${terms.length}.`);
  // Sorted, so that the same words in any order share one fetch.
  return [...new Set(terms)].sort();
}
