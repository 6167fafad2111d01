// Holds the real server's answers, and the spec's own examples, against openapi.yaml.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import Ajv from "ajv/dist/2020.js";
import { parse } from "yaml";
import { startServer } from "../support/server.mjs";

const spec = parse(readFileSync("openapi.yaml", "utf8"));
const ajv = new Ajv({ strict: false, validateFormats: false });
const server = await startServer("--drain-delay", "1");
after(() => server.stop());

// The spec leaves answers open to new members; here, an undocumented one is a fault.
const components = structuredClone(spec.components);
for (const schema of Object.values(components.schemas))
  if (schema.properties) schema.additionalProperties = false;

function assertFits(schema, value) {
  const validate = ajv.compile({ ...schema, components });
  assert.ok(validate(value), `${JSON.stringify(value)}: ${ajv.errorsText(validate.errors)}`);
}

/** Sends a request, checks the answer against what the spec promises for it, and returns it. */
async function call(path, wantedStatus, init = {}) {
  const response = await fetch(server.url + path, { method: init.body ? "POST" : "GET", ...init });
  assert.equal(response.status, wantedStatus);
  const { responses } = Object.values(spec.paths[path] ?? spec.paths["/"])[0];
  const listed = responses[wantedStatus] ?? responses.default;
  const promised = listed.$ref ? spec.components.responses[listed.$ref.split("/").at(-1)] : listed;
  for (const name in promised.headers) assert.ok(response.headers.has(name), name);
  const type = response.headers.get("Content-Type").split(";")[0];
  const value = await (/[/+]json$/.test(type) ? response.json() : response.text());
  assertFits(promised.content[type].schema, value);
  return value;
}

test("each example request gets its example answer", async () => {
  for (const path of ["/solve", "/solve/batch"]) {
    const { requestBody, responses } = spec.paths[path].post;
    const { schema, examples } = requestBody.content["application/json"];
    for (const [name, { value }] of Object.entries(examples)) {
      assertFits(schema, value);
      const answer = await call(path, 200, { body: JSON.stringify(value) });
      assert.deepEqual(answer, responses[200].content["application/json"].examples[name].value);
    }
  }
});

test("the example lines get their example answer, and each line fits a schema", async () => {
  const { requestBody, responses } = spec.paths["/solve/lines"].post;
  const example = ({ content }) => content["application/x-ndjson"].examples["one-bad"].value;
  const text = await call("/solve/lines", 200, { body: example(requestBody) });
  assert.equal(text, example(responses[200]));
  const [answer, problem] = text.trim().split("\n");
  assertFits(components.schemas.Answer, JSON.parse(answer));
  assertFits(components.schemas.Problem, JSON.parse(problem));
});

test("each GET route answers as the spec says", async () => {
  for (const [path, { get }] of Object.entries(spec.paths)) if (get) await call(path, 200);
  assert.equal(spec.info.version, server.started.version);
});

test("each problem fits the schema, and its example is a real one", async () => {
  const problems = [
    await call("/solve", 400, { body: "[1,2,]" }),
    await call("/solve", 400, { body: '{"id":7}' }),
    await call("/solve/lines", 400, { body: "1,2\n".repeat(1000) }),
    await call("/solve", 400, { body: '{"stoneValue":[1,2,3,12.5]}' }),
    await call("/solve", 400, { body: "[1e99]" }),
    await call("/nowhere", 404),
    await call("/solve", 405),
    await call("/solve/batch", 413, { body: JSON.stringify({ games: Array(1_000_001).fill([]) }) }),
    await call("/solve", 415, { body: "[]", headers: { "Content-Encoding": "gzip" } }),
  ];
  server.child.kill("SIGTERM");
  while ((await fetch(`${server.url}/readyz`)).ok);
  problems.push(await call("/readyz", 503));

  for (const response of Object.values(spec.components.responses))
    for (const [code, { value }] of Object.entries(
      response.content["application/problem+json"].examples,
    )) {
      assertFits(response.content["application/problem+json"].schema, value);
      // The curl suite and the stress test bring about a real overload.
      if (code !== "overloaded")
        assert.deepEqual(
          problems.find((problem) => problem.code === code),
          value,
        );
    }
});
