// What is kept of a run needs no editor to test.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import type { SecretStorage } from "vscode";
import { Answers } from "../src/answers";
import type { Event, InputRequest } from "../src/protocol";
import { Run } from "../src/run";

describe("a run's memory", () => {
  const newRun = () => new Run(1, { run: 1, uri: "file:///a.bgl.json", mode: "run", start: "default", graph: "", title: "Run", again: { title: "Run again", command: "bgl.run", arguments: [] } });
  const output = (text: string): Event => ({ event: "output", parts: [{ port: "text", title: "text", kind: "text", text }] });

  it("lets the oldest outputs go beyond 16 million characters", () => {
    const run = newRun();
    run.record({ events: ["a", "b", "c"].map((letter) => output(letter.repeat(6_000_000))) });
    const { kept, forgotten } = run.entries.since(0);
    assert.deepEqual({ kept, forgotten }, { kept: 2, forgotten: 1 });
  });

  it("gives a reader only what it has not seen", () => {
    const run = newRun();
    run.record({ events: Array.from({ length: 600 }, (_, i) => ({ event: "visit", node: `n${i + 1}` })) });
    assert.deepEqual(run.visits.since(598).added.map(({ node }) => node), ["n599", "n600"]);
    assert.equal(run.visits.since(50).added[0]?.node, "n101");
  });

  it("keeps stalled nodes only if they explain a run without output", () => {
    const stalled = [{ node: "join", waitingFor: ["b"] }];
    const stalledAfter = (reason: Event["reason"], ...events: Event[]) => {
      const run = newRun();
      run.record({ events });
      run.record({ events: [{ event: "end", reason, summary: "", stalled }] });
      return run.end?.stalled;
    };
    assert.deepEqual(stalledAfter("done", { event: "input", parts: [] }), stalled);
    assert.equal(stalledAfter("done", output("taken")), undefined);
    assert.equal(stalledAfter("cancelled"), undefined);
  });

  it("remembers an answer, unless the run masked a secret in it", async () => {
    const stored = new Map<string, string>();
    const storage = { get: (key: string) => Promise.resolve(stored.get(key)), store: (key: string, text: string) => stored.set(key, text) };
    const answers = new Answers(storage as unknown as SecretStorage);
    const { started } = newRun();
    const form: InputRequest = { run: 1, path: ["ask"], title: "", fields: [] };
    await answers.around(started, form, () => Promise.resolve({ texts: { city: "Oslo", key: "oolong-1234" } }));
    await answers.dropSecrets(started, [{ event: "input", path: ["ask"], parts: [{ port: "key", title: "key", kind: "text", text: "***" }] }]);
    assert.deepEqual([...stored.values()].join().match(/Oslo|oolong/g), ["Oslo"]);
  });

  it("counts what the server left out", () => {
    const run = newRun();
    run.record({ events: [{ event: "visit", visit: 10 }], dropped: { visits: 9, logs: 3 } });
    assert.equal(run.visits.since(0).added[0]?.number, 10);
    assert.deepEqual(run.entries.since(0).added, [{ event: "gap", text: "3 logs came too fast to show" }]);
  });
});
