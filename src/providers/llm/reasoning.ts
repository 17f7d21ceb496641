const NAME = "(?:[a-z]+:)?(?:think(?:ing)?|thoughts?|reason(?:ing)?|reflection|scratchpad|analysis)";

const OPENING = [
  `<\\|?${NAME}\\|?>`,
  `<${NAME} [^<>]{0,200}>`,
  "\\[think\\]|◁think▷",
  `<\\|(?:begin_of|start)_${NAME}\\|>`,
  "<\\|channel\\|?>\\s?(?:thought|analysis)",
].join("|");
const CLOSING = [
  `<(?:/\\|?|\\|/)${NAME}\\|?>|<${NAME}\\|>`,
  "\\[/think\\]|◁/think▷",
  `<\\|end_(?:of_)?${NAME}\\|>`,
  "<channel\\|>|<\\|channel\\|>final<\\|message\\|>",
].join("|");
const MARK = new RegExp(`(?<closing>${CLOSING})|${OPENING}`, "gi");

/** Models that mark their reasoning often mark their answer too. */
const ANSWER_MARK =
  /<\/?(?:answer|output)>|<\|(?:(?:begin|end)_of_solution|(?:start|end)_response|end|return)\|>|<\|start\|>assistant/gi;

/** Drops reasoning blocks, one that never closes, and all before a closing mark whose opening was in the chat template. */
export function withoutReasoning(content: string): string {
  let text = "";
  let position = 0;
  const open: string[] = [];
  for (const { 0: found, index, groups } of content.matchAll(MARK)) {
    const mark = found.toLowerCase();
    if (open.length === 0) text = groups?.closing ? "" : text + content.slice(position, index);
    // Blocks nest, as a reflection does inside thinking. A repeated mark opens nothing, and `<|thinking|>` closes itself.
    if (groups?.closing) open.pop();
    else if (open.at(-1) !== mark) open.push(mark);
    else if (mark.startsWith("<|") && mark.endsWith("|>")) open.pop();
    position = index + found.length;
  }
  if (open.length === 0) text += content.slice(position);
  return (position > 0 ? text.replace(ANSWER_MARK, "") : text).trim();
}
