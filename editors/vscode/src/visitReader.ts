import type { Inspection } from "./messages";
import type { Run } from "./run";
import type { Server } from "./server";

/** How often the visit of a run that goes on is read again: it may have ended since, or have been followed by others. */
const refreshMs = 500;

/** Reads from the server the values of the visit that the user inspects. The extension keeps none itself. */
export class VisitReader {
  private wanted?: { run: Run; target: Run["inspected"]; ended: boolean };
  private refresh?: NodeJS.Timeout;

  constructor(
    private readonly server: Server,
    private readonly show: (inspection: Inspection) => void,
  ) {}

  /** Reads a run's inspected visit, unless that is the one which was read last. */
  follow(run: Run, anew: boolean): void {
    const { wanted } = this;
    if (!anew && wanted?.run === run && wanted.target === run.inspected && wanted.ended === !!run.end) return;
    this.wanted = { run, target: run.inspected, ended: !!run.end };
    void this.read(this.wanted);
  }

  private async read(wanted: NonNullable<typeof this.wanted>): Promise<void> {
    clearTimeout(this.refresh);
    const { run, target, ended } = wanted;
    const details = target && (await this.request(run, target));
    if (wanted !== this.wanted) return;
    this.show({ type: "inspection", details, ended });
    if (target && !ended) this.refresh = setTimeout(() => void this.read(wanted), refreshMs);
  }

  private async request(run: Run, target: NonNullable<Run["inspected"]>): Promise<Inspection["details"]> {
    const nothing = { others: [], within: [] };
    if (run.lostServer) return { ...nothing, note: "The values of this run went with its server." };
    try {
      return await this.server.request("bgl/visit", { run: run.started.run, ...target });
    } catch (error) {
      return { ...nothing, note: error instanceof Error ? error.message : String(error) };
    }
  }
}
