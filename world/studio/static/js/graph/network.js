// The server's graph, joined up for drawing.

import { feelingOf } from "../feeling.js";

/** The layout's work grows with the square of this. */
const MOST_PEOPLE = 1500;
/** More than this are drawn small. */
export const CROWD = 60;

export function networkOf(graph) {
  const pull = new Map(graph.nodes.map((node) => [node.id, 0]));
  for (const { source, target, closeness } of graph.edges) {
    for (const id of [source, target]) pull.set(id, pull.get(id) + closeness);
  }
  const nodes = graph.nodes
    .map((node) => ({ ...node, pull: pull.get(node.id), held: [], heldBy: [] }))
    .sort((one, other) => other.pull - one.pull)
    .slice(0, MOST_PEOPLE);
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const ties = graph.edges
    .filter(({ source, target }) => byId.has(source) && byId.has(target))
    .map((edge) => ({
      ...edge,
      from: byId.get(edge.source),
      to: byId.get(edge.target),
      feeling: feelingOf(edge),
    }));
  for (const tie of ties) {
    tie.from.held.push(tie);
    tie.to.heldBy.push(tie);
  }
  for (const tie of ties) tie.isReturned = tie.to.held.some((back) => back.to === tie.from);
  return { nodes, ties, byId, leftOut: graph.nodes.length - nodes.length };
}
