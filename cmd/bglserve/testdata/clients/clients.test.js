// Runs other people's clients against a bglserve that serves the boards double, chat, refund and survey. TestOtherPeoplesClients starts it.
import assert from "node:assert/strict";
import { describe, mock, test } from "node:test";
import { createRunner } from "@google-labs/breadboard/harness";
import * as current from "@modelcontextprotocol/client";
import * as currentStdio from "@modelcontextprotocol/client/stdio";
import { Client as OlderClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { Validator } from "@seriousme/openapi-schema-validator";

const { SERVER_URL: url, SERVER_KEY: key } = process.env;
const [command, ...args] = JSON.parse(process.env.MCP_COMMAND);
const headers = { Authorization: `Bearer ${key}` };

function remote(board, diagnostics = false) {
  mock.method(console, "log", () => {}); // The runner prints each event.
  const runner = createRunner({ url: "unused", kits: [], diagnostics, remote: { type: "http", url: `${url}/boards/${board}.bgl.api/run`, key } });
  const seen = [];
  runner.addEventListener("output", (event) => seen.push(event.data.outputs));
  runner.addEventListener("end", () => seen.push("end"));
  runner.addEventListener("error", (event) => seen.push(event.data.error));
  return { runner, seen };
}

describe("Breadboard's remote runner", () => {
  test("holds a conversation", async () => {
    const { runner, seen } = remote("chat");
    assert.equal(await runner.run(), false);
    assert.deepEqual(runner.inputSchema().required, ["text"]);
    const long = "é ".repeat(100_000);
    await runner.run({ text: "a" });
    await runner.run({ text: long });
    assert.deepEqual(seen, [{ all: ["a"] }, { all: ["a", long] }]);
  });

  for (const diagnostics of [false, true, "top"]) {
    test(`sees one end, with diagnostics ${diagnostics}`, async () => {
      const { runner, seen } = remote("double", diagnostics);
      assert.equal(await runner.run({ n: 2 }), true);
      assert.deepEqual(seen, [{ result: 4 }, "end"]);
    });
  }

  test("sees a failure", async () => {
    const { runner, seen } = remote("double");
    await runner.run({ n: -1 });
    assert.match(seen[0], /500/);
  });
});

test("a validator accepts the OpenAPI description", async () => {
  const description = await (await fetch(`${url}/openapi.json`, { headers })).json();
  const validator = new Validator();
  assert.deepEqual(await validator.validate(description), { valid: true });
  assert.equal(validator.version, "3.1");
});

const clients = {
  current: {
    create: (capabilities) => new current.Client({ name: "test", version: "1" }, { capabilities, versionNegotiation: { mode: "auto" } }),
    elicitation: "elicitation/create",
    call: (client, params, options) => client.callTool(params, options),
    transports: { http: current.StreamableHTTPClientTransport, stdio: currentStdio.StdioClientTransport },
  },
  older: {
    create: (capabilities) => new OlderClient({ name: "test", version: "1" }, { capabilities }),
    elicitation: ElicitRequestSchema,
    call: (client, params, options) => client.callTool(params, undefined, options),
    transports: { http: StreamableHTTPClientTransport, stdio: StdioClientTransport },
  },
};

for (const [name, kind] of Object.entries(clients)) {
  for (const [way, Transport] of Object.entries(kind.transports)) {
    async function connect(t, onQuestion) {
      const client = kind.create(onQuestion ? { elicitation: { form: {} } } : {});
      if (onQuestion) client.setRequestHandler(kind.elicitation, ({ params }) => onQuestion(params));
      const transport = way === "http" ? new Transport(new URL(`${url}/mcp`), { requestInit: { headers } }) : new Transport({ command, args, env: process.env, stderr: "ignore" });
      await client.connect(transport);
      t.after(() => client.close());
      return client;
    }

    describe(`the ${name} MCP client over ${way}`, () => {
      const id = `${name}-${way}`;

      test("lists and calls tools, and cannot be asked", async (t) => {
        const client = await connect(t);
        if (name === "current") assert.ok(client.getNegotiatedProtocolVersion() >= "2026-07-28");
        const { tools } = await client.listTools();
        assert.deepEqual(tools.map((tool) => tool.name), ["chat", "double", "double_undo", "refund", "survey"]);
        assert.deepEqual((await kind.call(client, { name: "double", arguments: { n: 2 } })).structuredContent, { result: 4 });
        const unasked = await kind.call(client, { name: "refund", arguments: { id } });
        assert.ok(unasked.isError);
        assert.match(unasked.content[0].text, /elicitation/);
      });

      // The current client has a limit of its own.
      test("is asked any number of questions", { skip: name === "current" }, async (t) => {
        let asked = 0;
        const client = await connect(t, () => ({ action: "accept", content: { more: ++asked < 12 } }));
        assert.deepEqual((await kind.call(client, { name: "survey", arguments: {} })).structuredContent, { done: true });
      });

      test("is asked for approval, and told of progress", async (t) => {
        const questions = [];
        const progress = [];
        const client = await connect(t, (question) => {
          questions.push(question);
          return { action: "accept", content: { approved: true } };
        });
        const result = await kind.call(client, { name: "refund", arguments: { id } }, { onprogress: (note) => progress.push(note) });
        assert.deepEqual(result.structuredContent, { receipt: `/receipt/${id}` });
        assert.deepEqual(questions.map((question) => question.message), [`Refund?\nprice: "/price/${id}"`]);
        assert.ok(progress.some((note) => note.message?.startsWith("At node")), JSON.stringify(progress));
      });
    });
  }
}
