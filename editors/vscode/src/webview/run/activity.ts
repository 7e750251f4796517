import type { Activity } from "../../messages";
import { html } from "../dom";
import { nodeLink } from "./pieces";

/** A visit that is over sooner than this is not worth a line. */
const delayMs = 700;

/** The line below the conversation that says which node is running, what it waits for, and since when. */
export class ActivityLine {
  readonly element = html("div", { class: "activity muted", hidden: true });
  private readonly clock = html("span", { class: "clock" });
  private startedAt?: number;

  constructor() {
    setInterval(() => this.tick(), 250);
  }

  show(activity?: Activity): void {
    this.startedAt = activity && Date.now() - activity.elapsedMs;
    if (activity) {
      const doing = activity.waitsFor ? `waits for ${activity.waitsFor}` : "is running";
      this.element.replaceChildren(nodeLink(activity.at), html("span", { class: "doing" }, doing), this.clock);
    }
    this.tick();
  }

  private tick(): void {
    const elapsed = this.startedAt === undefined ? 0 : Date.now() - this.startedAt;
    const seconds = Math.round(elapsed / 1000);
    this.element.hidden = elapsed < delayMs;
    if (!this.element.hidden) this.clock.textContent = seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  }
}
