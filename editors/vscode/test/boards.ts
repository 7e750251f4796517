// The boards that the tests open. Each node and wire has a line of its own, so that a whole board is on screen.

interface Node {
  id: string;
  type: string;
  configuration?: object;
  metadata?: object;
}

function board(nodes: Node[], edges: object[], rest: object = {}): string {
  const list = (items: object[]) => `[\n${items.map((item) => `    ${JSON.stringify(item)}`).join(",\n")}\n  ]`;
  const more = Object.entries(rest).map(([key, value]) => `,\n  "${key}": ${JSON.stringify(value)}`);
  return `{\n  "nodes": ${list(nodes)},\n  "edges": ${list(edges)}${more.join("")}\n}\n`;
}

const start = (label?: string) => ({ tags: [label ? { type: "start", label } : "start"] });
const input = (id: string, properties: object, metadata?: object): Node => ({ id, type: "input", metadata, configuration: { schema: { type: "object", properties } } });
const output = (id: string): Node => ({ id, type: "output" });
const script = (id: string, code: string, metadata?: object): Node => ({ id, type: "runJavascript", metadata, configuration: { code } });
const constants = (id: string, configuration: object, metadata?: object): Node => ({ id, type: "passthrough", metadata, configuration });
const wire = (from: string, out: string, to: string, into?: string) => ({ from, out, to, in: into });

const nameField = { name: { type: "string", title: "Name" } };

export function greeting(tag = "start"): string {
  return board(
    [input("ask", nameField, { tags: [tag] }), script("greet", "function run({ who }) { console.log('greeting', who); return `Hello, ${who}!`; }"), output("say")],
    [wire("ask", "name", "greet", "who"), wire("greet", "result", "say", "text")],
  );
}

export const wireless = board([input("ask", nameField), output("say")], []);
export const portless = board([input("ask", nameField), output("say")], [wire("ask", "", "say", "text")]);

export const chat = board(
  [
    input("listen", { message: { type: "object", title: "Message", behavior: ["llm-content"] } }, start()),
    script("think", "function run({ message }) { return { role: 'model', parts: [{ text: 'You said ' + message.parts[0].text }] }; }"),
    { ...output("reply"), configuration: { schema: { type: "object", properties: { answer: { type: "object", behavior: ["llm-content"] } } } } },
  ],
  [wire("listen", "message", "think", "message"), wire("think", "result", "reply", "answer"), { from: "reply", to: "listen" }],
);

export const form = board(
  [
    input("order", {
      count: { type: "number", title: "Count", default: "2" },
      size: { type: "string", title: "Size", enum: ["small", "large"] },
      note: { type: "string", title: "Note", format: "multiline" },
      extras: { type: "array", title: "Extras" },
    }),
    script("total", "function run({ count, size, note, extras }) { return JSON.stringify([count + 1, size, note, extras]); }"),
    output("receipt"),
  ],
  [wire("order", "*", "total"), wire("total", "result", "receipt", "text")],
);

export const labels = board(
  [constants("morning", { text: "Good morning" }, start()), constants("evening", { text: "Good evening" }, start("late")), output("say")],
  [wire("morning", "*", "say"), wire("evening", "*", "say")],
);

export function secret(name: string): string {
  return board(
    [
      { id: "vault", type: "secrets", configuration: { keys: [name] } },
      script("use", "function run({ key }) { console.log(key); return `${key} has ${key.length} characters`; }"),
      output("say"),
    ],
    [wire("vault", name, "use", "key"), wire("use", "result", "say", "text")],
  );
}

export function download(url: string): string {
  return board([{ id: "get", type: "fetch", configuration: { url } }, output("say")], [wire("get", "response", "say", "text")]);
}

export const stuck = board([script("spin", "function run() { for (;;) {} }"), output("never")], [wire("spin", "result", "never", "text")]);

export const mayBeStuck = board(
  [input("ask", { spins: { type: "boolean" } }), script("spin", "function run({ spins }) { while (spins) {} return 1; }"), output("say")],
  [wire("ask", "spins", "spin", "spins"), wire("spin", "result", "say", "text")],
);

/** Asks a model, asks the user about its answer, and then fails on a misspelt name. */
export const streamed = board(
  [
    { id: "model", type: "text", configuration: { model: "openai/small", text: "Hi" } },
    input("ask", { verdict: { type: "string", title: "Verdict" } }),
    script("note", "function run({ verdict }) { return verdic; }"),
    output("say"),
  ],
  [wire("model", "text", "ask", "proposal"), wire("ask", "verdict", "note", "verdict"), wire("note", "result", "say", "text")],
);

export const endless = board([constants("tick", { text: "again" }, start()), output("tock")], [wire("tick", "text", "tock", "text"), { from: "tock", to: "tick" }]);

export const wordy = board([script("write", "function run() { return 'a'.repeat(10000) + 'tail'; }"), output("say")], [wire("write", "result", "say", "text")]);

export const crowded = board(Array.from({ length: 301 }, (_, i) => output(`node-${i}`)), []);

export const riddled = board([output("say")], Array.from({ length: 120 }, (_, i) => wire("ghost", "text", "say", `port${i}`)));

export const failing = board([script("explode", "function run() { throw new Error('out of tea'); }"), output("never")], [wire("explode", "result", "never", "text")]);

export const markupId = '<img src="http://outside.test/id.png">';
export const markupText = '<b>bold</b><img src="http://outside.test/text.png"><script>document.body.remove()</script>';
export const markup = board([constants("source", { text: markupText }), output(markupId)], [wire("source", "text", markupId, "text")]);

const square = btoa('<svg xmlns="http://www.w3.org/2000/svg" width="24" height="24"><rect width="24" height="24"/></svg>');
export const picture = board(
  [constants("model", { content: { role: "model", parts: [{ text: "A square" }, { inlineData: { mimeType: "image/svg+xml", data: square } }] } }), output("show")],
  [wire("model", "content", "show", "content")],
);

export const nested = board(
  [input("ask", nameField, start()), { id: "call", type: "#inner" }, output("say")],
  [wire("ask", "name", "call", "name"), wire("call", "name", "say", "text"), wire("call", "name", "ghost", "text")],
  { graphs: { inner: { title: "Inner", nodes: [input("take", nameField), output("give")], edges: [wire("take", "name", "give", "name")] } } },
);

export const markdown =
  "\n\n- first &amp; <b>raw</b>\n- ![map](http://outside.test/map.png)\n- [run](command:workbench.action.closeWindow) and [docs](https://outside.test/docs)\n\n| n |\n|---|\n| 1 |\n\n```js\nlet x;\n```";

/** Gives the message and a model's reply to it as a conversation. */
export const model = board(
  [
    input("listen", { message: { type: "object", title: "Message", behavior: ["llm-content"] } }, start()),
    script("think", `function run({ message }) { return [message, { role: 'model', parts: [{ text: 'You said **' + message.parts[0].text + '**' + ${JSON.stringify(markdown)} }] }]; }`),
    output("reply"),
  ],
  [wire("listen", "message", "think", "message"), wire("think", "result", "reply", "context"), { from: "reply", to: "listen" }],
);

export const limits = board(
  [
    input("order", {
      fruits: { type: "array", title: "Fruits" },
      id: { type: "integer", title: "Id" },
      share: { type: "number", title: "Share", maximum: 10 },
      prefix: { type: "string", title: "Prefix", default: "Dear" },
    }),
    script("list", "function run({ fruits, id, share, prefix }) { return JSON.stringify([fruits, id, share, prefix]); }"),
    output("say"),
  ],
  [wire("order", "*", "list"), wire("list", "result", "say", "text")],
);

/** A chat with a password, and a setting beside its message. */
export const guarded = board(
  [
    input("listen", { said: { type: "string", title: "Said" }, pin: { type: "string", title: "Pin", format: "password" }, cups: { type: "number", title: "Cups" } }, start()),
    output("reply"),
  ],
  [wire("listen", "cups", "reply", "cups"), { from: "reply", to: "listen" }],
);

export function askingAfter(url: string): string {
  return board([{ id: "get", type: "fetch", configuration: { url } }, input("ask", nameField), output("say")], [{ from: "get", to: "ask" }, wire("ask", "name", "say", "text")]);
}

export const deep = board([{ id: "a-caller-with-an-id-that-is-far-too-long-for-any-row-of-the-trace", type: "#inner" }], [], { graphs: { inner: JSON.parse(stuck) as object } });

/** Reads a secret, and then calls the board at a URL. */
export function sharing(url: string): string {
  return board(
    [{ id: "vault", type: "secrets", configuration: { keys: ["DOOR_KEY"] } }, { id: "call", type: "invoke", configuration: { $board: url } }, output("say")],
    [{ from: "vault", to: "call" }, wire("call", "text", "say", "text")],
  );
}

export function keyed(url: string): string {
  return board(
    [
      { id: "vault", type: "secrets", configuration: { keys: ["DOOR_KEY"] } },
      script("sign", "function run({ key }) { return { 'x-key': `[${key}]` }; }"),
      { id: "get", type: "fetch", configuration: { url } },
      output("say"),
    ],
    [wire("vault", "DOOR_KEY", "sign", "key"), wire("sign", "result", "get", "headers"), wire("get", "response", "say", "text")],
  );
}

export const caller = board(
  [{ id: "invoke-27a1", type: "invoke", metadata: { title: "Interviewer" }, configuration: { $board: "lit.bgl.json" } }, { id: "helper", type: "#inner" }],
  [{ from: "invoke-27a1", to: "helper" }],
  { graphs: { inner: { nodes: [{ ...output("give-9f"), metadata: { title: "Farewell" } }], edges: [] } } },
);

/** Twenty nodes, in two rows of ten. */
export const twenty = board(
  Array.from({ length: 20 }, (_, i) => constants(`passthrough-${i}`, { context: i }, { title: `Step ${i}` })),
  Array.from({ length: 18 }, (_, i) => ["context", "persona", "tools"].map((port) => wire(`passthrough-${i}`, "context", `passthrough-${i + 2}`, port))).flat(),
);

/** Its node "tax" adds where it should multiply. */
export const invoice = board(
  [
    script("order", "() => ({ customer: 'Alexandra Hamilton-Smith', address: '12 Long Lane, Leeds', net: 200 })"),
    script("tax", "({ order }) => ({ ...order, gross: order.net + 1.2 })"),
    script("bill", "({ order }) => `${order.customer} owes ${order.gross}`"),
    output("say"),
  ],
  [wire("order", "result", "tax", "order"), wire("tax", "result", "bill", "order"), wire("bill", "result", "say", "text")],
);

/** Fetches an address once for each of two items. */
export function fetchingEach(address: string): string {
  const each = {
    nodes: [{ id: "take", type: "input" }, { id: "get", type: "fetch" }, output("give")],
    edges: [wire("take", "item", "get", "url"), wire("get", "response", "give", "reply")],
  };
  return board([{ id: "each", type: "map", configuration: { board: "#one", list: [`${address}a`, `${address}b`] } }], [], { graphs: { one: each } });
}

/** Calls a subgraph whose first node is this one, and whose output waits for "big". */
function calling(gate: Node): string {
  const inner = { nodes: [gate, output("give")], edges: [wire("gate", "big", "give", "big")] };
  return board([{ id: "call", type: "invoke", configuration: { $board: "#inner" } }, output("say")], [wire("call", "big", "say", "big")], { graphs: { inner } });
}

export const stallsWithin = calling(constants("gate", { small: 1 }));
export const failsWithin = calling(script("gate", "() => { throw new Error('jammed'); }"));
