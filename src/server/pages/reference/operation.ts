import type { DescField, DescMessage } from "@bufbuild/protobuf";
import { actionOf, commentOf, type Described, idOf, readsQuery } from "../../../api/describe/catalog.js";
import { choicesOf, exampleOf, rulesInWords, typeWordOf } from "../../../api/describe/inputs.js";
import { isAlwaysSent } from "../../../api/describe/json-schema.js";
import { formatsOf } from "../../../api/describe/openapi.js";
import { isTime, ruleOf } from "../../../api/fields.js";
import { type Content, type Html, html, prose } from "./html.js";

export function operationSection(operation: Described): Html {
  const { method, route } = operation;
  const formats = formatsOf(operation);
  const facts = [
    `scope: ${route.scope}`,
    `cache: ${route.cacheTier}`,
    formats.length > 0 && `_format: ${formats.join(", ")}`,
    route.verb === "GET" && "can be watched",
    route.errorsInBody && "invalid requests: 200 with error",
    method.deprecated && "deprecated",
  ];
  return html`<article id="${idOf(operation)}">
<h3><a href="#${idOf(operation)}">${actionOf(operation)}</a></h3>
<p class="route"><b>${route.verb}</b> <code>${route.path}</code></p>
<p>${prose(commentOf(method))}</p>
<ul class="facts">${facts.map((fact) => fact && html`<li>${fact}</li>`)}</ul>
<div class="sides">
<form data-verb="${route.verb}" data-path="${route.path}" novalidate>
<h4>${readsQuery(operation) ? "Query" : "JSON body"}</h4>
${readsQuery(operation) ? queryInputs(operation) : bodyInput(method.input)}
<button>Send</button>
</form>
<div><h4>Reply</h4>${fieldList(method.output, "reply", [])}</div>
</div>
<div class="result" aria-live="polite"></div>
</article>`;
}

function queryInputs({ method }: Described): Content {
  const example = exampleOf(method.input);
  if (method.input.fields.length === 0) return html`<p class="faint">No parameters.</p>`;
  return method.input.fields.map((field) => {
    const choices =
      typeWordOf(field) === "boolean" ? ["true", "false"] : field.fieldKind === "list" ? [] : choicesOf(field);
    const value = String(example[field.name] ?? "");
    const input =
      choices.length > 0
        ? html`<select name="${field.name}">${["", ...choices].map((choice) => html`<option${choice === value && html` selected`}>${choice}</option>`)}</select>`
        : html`<input name="${field.name}" value="${value}" placeholder="${ruleOf(field).default}" autocomplete="off" spellcheck="false"${isTime(field) && html` data-time`}>`;
    return html`<div class="field"><label><span>${heading(field, "request")}</span>${input}</label>${about(field, "request")}</div>`;
  });
}

function bodyInput(message: DescMessage): Content {
  const json = JSON.stringify(exampleOf(message), null, 2);
  return html`${fieldList(message, "request", [])}
<textarea aria-label="JSON body" spellcheck="false" rows="${json.split("\n").length + 1}">${json}</textarea>`;
}

type Side = "request" | "reply";

function fieldList(message: DescMessage, side: Side, above: readonly DescMessage[]): Content {
  return message.fields.map((field) => {
    const inner = field.message;
    if (!inner || above.includes(inner))
      return html`<div class="field">${heading(field, side)}${about(field, side)}</div>`;
    const isShared = inner.file.proto.package === "worldmon.core.v1";
    const isOpen = !isShared && above.length === 0 && message.fields.find((other) => other.message) === field;
    return html`<details class="field${isShared && " shared"}"${isOpen && html` open`}><summary>${heading(field, side)}${about(field, side)}</summary>
<div class="inner">${fieldList(inner, side, [...above, message])}</div></details>`;
  });
}

function heading(field: DescField, side: Side): Html {
  const value = field.message?.name ?? typeWordOf(field);
  const type = field.fieldKind === "list" ? `list of ${value}` : field.fieldKind === "map" ? `map of ${value}` : value;
  const presence =
    side === "request"
      ? ruleOf(field).required && html` <em>required</em>`
      : !isAlwaysSent(field) && html` <i>may be absent</i>`;
  return html`<code class="name">${field.name}</code> <span class="faint">${type}</span>${presence}`;
}

function about(field: DescField, side: Side): Html {
  const values = side === "reply" ? (field.enum?.values.filter(({ number }) => number !== 0) ?? []) : [];
  const hasMeanings = values.some((value) => commentOf(value));
  const rules = side === "request" || !hasMeanings ? rulesInWords(field) : "";
  const meanings =
    hasMeanings &&
    values.map((value) => html`<span class="value"><code>${value.name}</code> ${prose(commentOf(value))}</span>`);
  return html`<span class="about">${prose(`${commentOf(field)} ${rules}`)}${meanings}</span>`;
}
