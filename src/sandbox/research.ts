export const SUBJECTS = [
  "sparse attention",
  "flood maps",
  "graph search",
  "tiny compilers",
  "satellite images",
  "rare words",
];
export const upTo = (length: number): number[] => Array.from({ length }, (_, index) => index);
