// Placing people so that distance on the page follows distance along their ties.
// This is stress minimisation by stochastic descent (Zheng, Pawar and Goodman, 2018).

import { CROWD } from "./network.js";

const ROUNDS = 24;
const LAST_STEP = 0.05;
const CLOSEST = 1;
const LOOSEST = 4;
const OPENNESS = 0.85;
const WIDENING = 1.35;

/** Gives each node an `x` and a `y`. The same graph always gets the same places. */
export async function layOut(nodes, ties, onProgress) {
  const count = nodes.length;
  const distances = distancesBetween(nodes, ties);
  const random = seededRandom();
  const pairs = shuffledPairs(count, random);
  const [xs, ys] = [0, 1].map(() => Float64Array.from(nodes, random));
  const firstStep = distances.reduce((most, each) => Math.max(most, each), CLOSEST) ** 2;
  for (let round = 0; round < ROUNDS; round++) {
    const step = firstStep * (LAST_STEP / firstStep) ** (round / (ROUNDS - 1));
    for (const pair of pairs) {
      const one = Math.floor(pair / count);
      const other = pair % count;
      const dx = xs[one] - xs[other];
      const dy = ys[one] - ys[other];
      const [wanted, actual] = [distances[pair], Math.sqrt(dx * dx + dy * dy) || CLOSEST];
      const move = (Math.min(1, step / wanted ** 2) * (actual - wanted)) / actual / 2;
      xs[one] -= move * dx;
      ys[one] -= move * dy;
      xs[other] += move * dx;
      ys[other] += move * dy;
    }
    onProgress((round + 1) / ROUNDS);
    await new Promise((resolve) => setTimeout(resolve));
  }
  nodes.forEach((node, place) => Object.assign(node, { x: xs[place], y: ys[place] }));
  turnBroadside(nodes);
  if (count > CROWD) openOut(nodes);
}

function distancesBetween(nodes, ties) {
  const places = new Map(nodes.map((node, place) => [node, place]));
  const neighbours = nodes.map(() => []);
  for (const { from, to, closeness } of ties) {
    const length = LOOSEST - (LOOSEST - CLOSEST) * closeness;
    neighbours[places.get(from)].push([places.get(to), length]);
    neighbours[places.get(to)].push([places.get(from), length]);
  }
  const distances = new Float64Array(nodes.length ** 2).fill(Infinity);
  nodes.forEach((_, start) => {
    const row = distances.subarray(start * nodes.length);
    row[start] = 0;
    const waiting = new Set([start]);
    for (const here of waiting) {
      waiting.delete(here);
      for (const [next, length] of neighbours[here]) {
        if (row[here] + length >= row[next]) continue;
        row[next] = row[here] + length;
        waiting.add(next);
      }
    }
  });
  // Those whom nothing joins stand a little further apart than is usual for the rest.
  const joined = distances.filter((each) => each > 0 && each < Infinity);
  const apart = LOOSEST + joined.reduce((sum, each) => sum + each / joined.length, 0);
  return distances.map((each) => (each === Infinity ? apart : each));
}

function shuffledPairs(count, random) {
  const pairs = new Uint32Array((count * Math.max(0, count - 1)) / 2);
  for (let one = 0, filled = 0; one < count; one++) {
    for (let other = 0; other < one; other++, filled++) {
      const swapped = Math.floor(random() * (filled + 1));
      pairs[filled] = pairs[swapped];
      pairs[swapped] = one * count + other;
    }
  }
  return pairs;
}

function seededRandom() {
  const modulus = 2 ** 31 - 1;
  let state = 1;
  return () => (state = (state * 48271) % modulus) / modulus;
}

/** Screens are wider than they are high. */
function turnBroadside(nodes) {
  const mean = (value) => nodes.reduce((sum, node) => sum + value(node) / nodes.length, 0);
  const [x0, y0] = [mean(({ x }) => x), mean(({ y }) => y)];
  const covariance = mean(({ x, y }) => (x - x0) * (y - y0));
  const angle =
    Math.atan2(
      2 * covariance,
      mean(({ x, y }) => (x - x0) ** 2 - (y - y0) ** 2),
    ) / 2;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  for (const node of nodes) {
    const [x, y] = [node.x - x0, node.y - y0];
    Object.assign(node, { x: x * cos + y * sin, y: y * cos - x * sin });
  }
}

/** A crowd gathers in a knot. This evens out its density, and keeps who is further out than whom. */
function openOut(nodes) {
  const radius = ({ x, y }) => Math.hypot(x, y);
  const outwards = nodes.toSorted((one, other) => radius(one) - radius(other));
  const rim = radius(outwards.at(-1));
  outwards.forEach((node, rank) => {
    const even = rim * Math.sqrt((rank + 1) / nodes.length);
    const stretch = 1 - OPENNESS + (OPENNESS * even) / (radius(node) || CLOSEST);
    Object.assign(node, { x: node.x * stretch * WIDENING, y: node.y * stretch });
  });
}
