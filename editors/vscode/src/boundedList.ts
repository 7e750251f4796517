import type { Tail } from "./messages";

/** The newest items of an endless list, within a count and a total weight. The very newest is kept whatever it weighs. */
export class BoundedList<T> {
  private readonly items: { item: T; weight: number }[] = [];
  private weight = 0;
  private forgotten = 0;

  constructor(
    private readonly maxCount: number,
    private readonly maxWeight = Infinity,
  ) {}

  /** How many items were ever added. */
  get total(): number {
    return this.forgotten + this.items.length;
  }

  add(item: T, weight = 0): void {
    this.items.push({ item, weight });
    this.weight += weight;
    while (this.items.length > this.maxCount || (this.weight > this.maxWeight && this.items.length > 1)) {
      this.weight -= this.items.shift()?.weight ?? 0;
      this.forgotten++;
    }
  }

  /** What a reader needs who last looked when `total` was `seen`. */
  since(seen: number): Tail<T> {
    const added = this.items.slice(Math.max(0, seen - this.forgotten)).map(({ item }) => item);
    return { added, kept: this.items.length, forgotten: this.forgotten };
  }
}
