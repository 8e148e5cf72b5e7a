// The manual of the API, drawn from its OpenAPI schema, with a form to try each endpoint.

import { h } from "./dom.js";

const schema = await (await fetch("/openapi.json")).json();
const named = (reference) => reference.split("/").at(-1);
const resolved = (part) => (part.$ref ? { ...schema.components.schemas[named(part.$ref)], ...part } : part);
const joined = (parts, sign) => parts.flatMap((each, at) => (at ? [sign, each] : [each]));
const prose = (text = "") => text.split("`").map((each, at) => (at % 2 ? h("code", each) : each));

function kind(part) {
  if (part.$ref) return h("a", { href: `#${named(part.$ref)}` }, named(part.$ref));
  if (part.anyOf) return joined(part.anyOf.map(kind), " or ");
  if (part.enum) return joined(part.enum.map((each) => h("code", each)), ", ");
  if (part.type === "array") return ["list of ", kind(part.items ?? part.prefixItems[0])];
  if (part.additionalProperties?.constructor === Object) return ["map to ", kind(part.additionalProperties)];
  return [part.type ?? "any value", part.maximum < 1000 && `, up to ${part.maximum}`];
}

function fields({ properties, required = [], ...part }) {
  if (!properties) return h("p", kind(part));
  const row = ([name, each]) => {
    const usual = required.includes(name) || each.default == null ? "" : `By default ${JSON.stringify(each.default)}. `;
    return h("tr", h("th", { scope: "row" }, h("code", name)), h("td", kind(each)), h("td", usual, prose(each.description)));
  };
  return h("table", h("tbody", Object.entries(properties).map(row)));
}

function trial(path, type, example) {
  const body = h("textarea.script", { rows: 4, spellcheck: "false", "aria-label": `Request to ${path}`, value: JSON.stringify(example) });
  const reply = h("pre.script", { tabindex: 0, hidden: true });
  const send = async () => {
    reply.hidden = false;
    try {
      const content = type === "application/json" ? body.value : new URLSearchParams(JSON.parse(body.value));
      const response = await fetch(path, { method: "POST", headers: { "Content-Type": type }, body: content });
      const isJson = response.headers.get("Content-Type") === "application/json";
      reply.textContent = `${response.status}\n${isJson ? JSON.stringify(await response.json(), null, 1) : await response.text()}`;
    } catch (error) {
      reply.textContent = error.message;
    }
  };
  return [body, h("button", { onclick: send }, `Send to ${path}`), reply];
}

function endpoint(path, method, { description, parameters = [], requestBody, responses }) {
  const [type, content] = Object.entries(requestBody?.content ?? {})[0] ?? [];
  const body = content && resolved(content.schema);
  const reply = ([status, each]) => {
    const [[form, { schema: shape }]] = Object.entries(each.content);
    return h("li", `${status}: `, status === "200" ? [shape.$ref ? kind(shape) : form] : each.description);
  };
  const asked = Object.fromEntries(parameters.map((each) => [each.name, { ...each.schema, description: each.description }]));
  const tried = path.replace(/\{(\w+)\}/, (_, name) => asked[name].enum[0]);
  return h(
    "section",
    h("h2", h("code", `${method.toUpperCase()} ${path}`)),
    h("p", prose(description)),
    fields({ ...body, properties: { ...asked, ...body?.properties } }),
    h("ul", Object.entries(responses).map(reply)),
    body?.examples && trial(tried, type, body.examples[0]),
  );
}

document.querySelector("main").append(
  h("h1", `The HTTP API of Kalamos ${schema.info.version}`),
  h("p", schema.info.description, " See also ", h("a", { href: "/openapi.json" }, "the OpenAPI schema"), " and ", h("a", { href: "/" }, "the workbench"), "."),
  ...Object.entries(schema.paths).flatMap(([path, methods]) => Object.entries(methods).map((each) => endpoint(path, ...each))),
  h("h2", "Records"),
  ...Object.entries(schema.components.schemas)
    .filter(([name]) => !name.endsWith("Request"))
    .map(([name, part]) => h("section", { id: name }, h("h3", name), fields(part))),
);
