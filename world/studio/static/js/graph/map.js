// Drawing the network, and moving about in it.

import { FEELINGS, colourOf } from "../feeling.js";
import { fill, set, svg } from "../dom.js";
import { t } from "../words.js";
import { CROWD } from "./network.js";

const PADDING = 70;
const CLOSE_TIE = 0.6;
const LARGEST_UNIT = 150;
const ZOOM = { least: 0.5, most: 30, perPixel: 0.0015 };
const LABEL = { height: 16, gap: 3, longest: 28, most: 60, areaForEach: 22_000 };
const DIAGONAL = Math.SQRT1_2;
const SIDES = [
  [0, 1],
  [0, -1],
  [1, 0],
  [-1, 0],
  ...[1, -1].flatMap((x) => [1, -1].map((y) => [x * DIAGONAL, y * DIAGONAL])),
];

export class NetworkMap {
  #view = { zoom: 1, x: 0, y: 0 };
  #ties = svg("g.ties");
  #tellings = svg("g.tellings");
  #lines = svg("g", this.#ties, this.#tellings);
  #shapes = new Map();
  #chosen = null;
  #knowers = null;

  constructor(network, onchoose, signal) {
    this.network = network;
    const isCrowded = network.nodes.length > CROWD;
    const most = network.nodes[0].pull || 1;
    const [dots, labels] = [svg("g.people"), svg("g.labels")];
    for (const node of network.nodes) {
      const radius = isCrowded ? 1.6 + 8 * Math.sqrt(node.pull / most) : 11 + 6 * Math.sqrt(node.pull / most);
      const name =
        [...node.name].length > LABEL.longest
          ? `${[...node.name].slice(0, LABEL.longest).join("")}…`
          : node.name;
      const dot = svg(
        `circle.${node.type ?? "entity"}`,
        { r: radius, onclick: () => onchoose(node) },
        svg("title", node.name),
      );
      dot.classList.toggle("dead", !node.alive);
      const label = svg("text", name);
      this.#shapes.set(node, { dot, label, radius, sides: freeSidesOf(node, isCrowded) });
      dots.prepend(dot);
      labels.append(label);
    }
    this.node = svg("svg.map", { role: "img", "aria-label": t("nav.graph") }, this.#lines, dots, labels);
    this.node.classList.toggle("crowded", isCrowded);
    this.#listen(onchoose);
    const resizes = new ResizeObserver(() => this.#place());
    resizes.observe(this.node);
    signal.addEventListener("abort", () => resizes.disconnect());
    this.#paint();
  }

  choose(node) {
    this.#chosen = node;
    this.#paint();
    if (node) this.#bringIntoView(node);
  }

  /** Those who know of an event by now, from its trace. Null goes back to the ties. */
  showKnowers(knowers) {
    const { byId } = this.network;
    const shown = knowers?.filter((knower) => byId.has(knower.npc));
    this.#knowers = shown ? new Map(shown.map((knower) => [byId.get(knower.npc), knower])) : null;
    this.#paint();
  }

  zoom(factor, x = 0, y = 0) {
    const view = this.#view;
    const by = Math.max(ZOOM.least, Math.min(ZOOM.most, view.zoom * factor)) / view.zoom;
    this.#view = { zoom: view.zoom * by, x: x + (view.x - x) * by, y: y + (view.y - y) * by };
    this.#place();
  }

  fit() {
    this.#view = { zoom: 1, x: 0, y: 0 };
    this.#place();
  }

  #bringIntoView(node) {
    const { width, height } = this.node.getBoundingClientRect();
    const [x, y] = ["cx", "cy"].map((axis) => Number(this.#shapes.get(node).dot.getAttribute(axis)));
    const margin = PADDING / 2;
    if (x > margin && x < width - margin && y > margin && y < height - margin) return;
    this.#view.x += width / 2 - x;
    this.#view.y += height / 2 - y;
    this.#place();
  }

  #listen(onchoose) {
    let hasDragged = false;
    set(this.node, {
      onwheel: (event) => {
        event.preventDefault();
        const box = this.node.getBoundingClientRect();
        const [x, y] = [event.clientX - box.x - box.width / 2, event.clientY - box.y - box.height / 2];
        this.zoom(Math.exp(-event.deltaY * ZOOM.perPixel), x, y);
      },
      onpointerdown: () => (hasDragged = false),
      onpointermove: (event) => {
        if (!event.buttons) return;
        hasDragged = true;
        this.#view.x += event.movementX;
        this.#view.y += event.movementY;
        this.#place();
      },
      onclick: (event) => event.target === this.node && !hasDragged && onchoose(null),
    });
  }

  #paint() {
    const [chosen, knowers] = [this.#chosen, this.#knowers];
    const own = chosen ? [...chosen.held, ...chosen.heldBy] : [];
    const near = new Set([chosen, ...own.flatMap((tie) => [tie.from, tie.to])]);
    const isFocused = Boolean(knowers || chosen);
    fill(
      this.#ties,
      svg(isFocused ? "g.behind" : "g.all", tiePaths(this.network.ties)),
      !knowers && tiePaths(own),
    );
    fill(this.#tellings, knowers && this.#tellingPaths());
    for (const [node, shape] of this.#shapes) {
      const knower = knowers?.get(node);
      shape.isInFocus = !isFocused || (knowers ? knower !== undefined || node === chosen : near.has(node));
      shape.dot.classList.toggle("behind", !shape.isInFocus);
      shape.dot.classList.toggle("chosen", node === chosen);
      set(shape.dot, { "data-knows": knower && howKnown(knower) });
    }
    this.#place();
  }

  #tellingPaths() {
    const told = [...this.#knowers].filter(([, knower]) => this.network.byId.has(knower.teller));
    return [...Map.groupBy(told, ([, knower]) => howKnown(knower))].map(([how, group]) => {
      const lines = group.map(([node, knower]) => line(this.network.byId.get(knower.teller), node));
      return svg("path", { d: lines.join(""), style: { stroke: `var(--${how})` } });
    });
  }

  /** People and names keep their size at any zoom, so they are placed in the screen's own units. */
  #place() {
    const { width, height } = this.node.getBoundingClientRect();
    if (!width) return;
    // Fonts differ by a third between machines. All are measured at once, before any is moved or hidden.
    for (const shape of this.#shapes.values()) shape.width ??= shape.label.getComputedTextLength();
    const [across, down] = ["x", "y"].map((axis) => extent(this.network.nodes.map((node) => node[axis])));
    const fitting = Math.min(
      (width - 2 * PADDING) / across.size,
      (height - 2 * PADDING) / down.size,
      LARGEST_UNIT,
    );
    const scale = fitting * this.#view.zoom;
    const left = width / 2 + this.#view.x - across.middle * scale;
    const top = height / 2 + this.#view.y - down.middle * scale;
    set(this.#lines, { transform: `translate(${left} ${top}) scale(${scale})` });
    const isCrowded = this.network.nodes.length > CROWD;
    const taken = [];
    const mostNames = isCrowded ? Math.min(LABEL.most, (width * height) / LABEL.areaForEach) : CROWD;
    for (const node of new Set([this.#chosen, ...this.network.nodes].filter(Boolean))) {
      const { dot, label, radius, width: length, sides, isInFocus } = this.#shapes.get(node);
      const [x, y] = [left + node.x * scale, top + node.y * scale];
      const boxes = sides.map(([across, down]) => ({
        x: x + across * (radius + LABEL.gap) + (Math.sign(across) * length) / 2,
        y: y + down * (radius + LABEL.gap) + (Math.sign(down) * LABEL.height) / 2,
        length,
      }));
      const fits = (box) => box.x > length / 2 && box.x < width - length / 2;
      const box = boxes.find((each) => fits(each) && !taken.some((other) => overlap(each, other, isCrowded)));
      const isOnScreen = x > 0 && x < width && y > 0 && y < height;
      const isNamed = box && isOnScreen && (isInFocus || !isCrowded) && taken.length < mostNames;
      if (isNamed) taken.push(box);
      set(dot, { cx: x, cy: y });
      set(label, { x: box?.x, y: box?.y, display: isNamed ? null : "none" });
    }
  }
}

/** Where its name may stand, the side that is furthest from its ties first. */
function freeSidesOf(node, isCrowded) {
  if (isCrowded) return SIDES.slice(0, 1);
  const others = [...node.held.map((tie) => tie.to), ...node.heldBy.map((tie) => tie.from)];
  const bearings = others.map(({ x, y }) => Math.atan2(y - node.y, x - node.x));
  // A name is wide, so above or below it needs more room than at the side.
  const crowding = ([across, down]) =>
    Math.max(0, ...bearings.map((each) => Math.cos(each - Math.atan2(down, across)) + Math.abs(down) / 5));
  return SIDES.toSorted((one, other) => crowding(one) - crowding(other));
}

export function howKnown(knower) {
  return knower.shaded_by.length ? "misled" : knower.how === "heard" ? "told" : "saw";
}

/** Each holder colours their own half of a tie. A few long paths draw far quicker than many short ones. */
function tiePaths(ties) {
  const strength = (tie) => (tie.closeness === 0 ? "opinion" : tie.closeness < CLOSE_TIE ? "loose" : "close");
  const inOrder = ties.toSorted((one, other) => distinctness(one) - distinctness(other));
  return [...Map.groupBy(inOrder, (tie) => `${tie.feeling} ${strength(tie)}`).values()].map((group) => {
    const lines = group.map(({ from, to, isReturned }) =>
      line(from, isReturned ? { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 } : to),
    );
    return svg(`path.${strength(group[0])}`, {
      d: lines.join(""),
      style: { stroke: colourOf(group[0].feeling) },
    });
  });
}

function distinctness(tie) {
  return Math.abs(FEELINGS.indexOf(tie.feeling) - FEELINGS.indexOf("neutral"));
}

function line(from, to) {
  return `M${from.x},${from.y}L${to.x},${to.y}`;
}

function extent(values) {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  return { middle: (least + most) / 2, size: most - least };
}

/** In a crowd, names need room around them, or they would hide the ties. */
function overlap(one, other, isCrowded) {
  const room = isCrowded ? LABEL.height : 0;
  return (
    Math.abs(one.x - other.x) < (one.length + other.length) / 2 + room &&
    Math.abs(one.y - other.y) < LABEL.height + room
  );
}
