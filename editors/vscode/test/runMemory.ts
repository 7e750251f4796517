// What is kept of a run needs no editor to test.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import type { Event } from "../src/protocol";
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

  it("is not called done without an output, or where its case failed", () => {
    const statusAfter = (...events: Event[]) => {
      const run = newRun();
      run.record({ events });
      return run.summary.status;
    };
    const done: Event = { event: "end", reason: "done" };
    const failures = [{ message: "no tea", location: { uri: "", range: { start: { line: 0, character: 0 }, end: { line: 0, character: 0 } } } }];
    assert.equal(statusAfter(output("tea"), done), "done");
    assert.equal(statusAfter(done), "no output");
    assert.equal(statusAfter(output("tea"), { ...done, case: { uri: "", name: "", seconds: 0, failures } }), "case failed");
  });

  it("keeps a streamed answer, unless it is withdrawn or an output repeats it", () => {
    const kept = (...events: Event[]) => {
      const run = newRun();
      run.record({ events: [...events, { event: "end", reason: "done" }] });
      return run.entries.since(0).added.flatMap((entry) => (entry.event === "draft" ? [entry.text] : []));
    };
    const piece = (text: string, last = false): Event => ({ event: "delta", text, last });
    assert.deepEqual(kept(piece("a"), piece("b", true), piece("c", true), output("c!")), ["ab"]);
    assert.deepEqual(kept(piece("a", true), { event: "delta", reset: true, last: true }, piece("b")), ["b"]);
  });

  it("counts what the server left out", () => {
    const run = newRun();
    run.record({ events: [{ event: "visit", visit: 10 }], dropped: { visits: 9, logs: 3 } });
    assert.equal(run.visits.since(0).added[0]?.number, 10);
    assert.deepEqual(run.entries.since(0).added, [{ event: "gap", text: "3 logs came too fast to show" }]);
  });
});
