// The course of a wire. It keeps clear of cards, since one that passes behind a card seems to end there.
import type { Point } from "../../protocol";
import { tabHeight } from "./cards";
import type { Rect } from "./layout";

const clearance = 12;
const samples = 32;

/** How far a curve leads straight on from each of its ends. */
function reach(from: Point, to: Point): number {
  return Math.max((to.x - from.x) / 2, Math.min(Math.abs(to.y - from.y) / 4, 30));
}

function pointOn(from: Point, to: Point, t: number): Point {
  const bend = 3 * (1 - t) * t * (1 - 2 * t) * reach(from, to);
  const ease = t * t * (3 - 2 * t);
  return { x: from.x + (to.x - from.x) * ease + bend, y: from.y + (to.y - from.y) * ease };
}

/** The height nearest to `wanted` at which a line from `left` to `right` meets no card. `shift` keeps it apart from other wires. */
export function lane(left: number, right: number, wanted: number, cards: Rect[], shift: number): number {
  const inWay = cards.filter(({ x, width }) => x < right && left < x + width);
  const isFree = (y: number) => inWay.every((card) => y < card.y - clearance / 2 || y > card.y + card.height + clearance / 2);
  const beside = inWay.flatMap(({ y, height }) => [y + height + clearance + shift, y - tabHeight - clearance / 2 - shift]);
  return [wanted + shift, ...beside].filter(isFree).sort((a, b) => Math.abs(a - wanted) - Math.abs(b - wanted))[0] ?? wanted;
}

/** The SVG path, after its first point, of a wire that leads to the right: a curve, or else one to each side of the first card in its way. */
export function curveAround(from: Point, to: Point, cards: Rect[], shift: number): string {
  const between = cards.filter(({ x, width }) => from.x < x - clearance && x + width + clearance < to.x);
  for (let i = 1; i < samples && between.length > 0; i++) {
    const { x, y } = pointOn(from, to, i / samples);
    const hit = between.find((card) => card.x - clearance < x && x < card.x + card.width + clearance && card.y - clearance / 2 < y && y < card.y + card.height + clearance / 2);
    if (!hit) continue;
    const [left, right] = [hit.x, hit.x + hit.width];
    const height = lane(left, right, y, cards, shift);
    return `${curveAround(from, { x: left, y: height }, between, shift)}H${right}${curveAround({ x: right, y: height }, to, between, shift)}`;
  }
  return `C${from.x + reach(from, to)} ${from.y} ${to.x - reach(from, to)} ${to.y} ${to.x} ${to.y}`;
}
