import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { Locator } from "playwright-core";

/** How long any one wait may take, in milliseconds. Generous, for a busy machine. */
export const patience = 90_000;

/** Repeats a step until it stops throwing. */
export async function eventually<T>(step: () => Promise<T>): Promise<T> {
  const deadline = Date.now() + patience;
  for (;;) {
    try {
      return await step();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(100);
    }
  }
}

/** Waits until the elements' texts are these. */
export function expectTexts(elements: Locator, expected: string[]): Promise<void> {
  return eventually(async () => assert.deepEqual((await elements.allTextContents()).map(withPlainSpaces), expected));
}

/** The editor draws spaces as no-break spaces. */
export function withPlainSpaces(text: string): string {
  return text.replaceAll("\u00a0", " ");
}
