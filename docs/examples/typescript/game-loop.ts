// A game's side of Townsfolk. The types come from the server's own OpenAPI document.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import createClient from "openapi-fetch";
import type { components, paths } from "./townsfolk.js";

type Event = components["schemas"]["EventSpec"];

const TRIES = 10;
const key = process.env.TOWNSFOLK_API_KEY;
const api = createClient<paths>({
  baseUrl: process.env.TOWNSFOLK_URL ?? "http://127.0.0.1:8750",
  headers: key ? { Authorization: `Bearer ${key}` } : {},
});
const path = { world: `example-${randomUUID()}` };

/** Sends the same request until it is taken. The ids in it make that safe. */
async function sure<T>(send: () => Promise<{ data?: T; error?: { detail?: string }; response: Response }>): Promise<T> {
  for (let tries = 1; tries <= TRIES; tries++) {
    const answer = await send().catch(() => undefined);
    if (answer?.data) return answer.data;
    if (answer && ![429, 503].includes(answer.response.status)) throw new Error(answer.error?.detail);
    await sleep(1000 * Number(answer?.response.headers.get("Retry-After") ?? 1));
  }
  throw new Error("The server is out of reach.");
}

const { generation } = await sure(() => api.PUT("/v1/worlds/{world}", { params: { path }, body: { seed: 1 } }));
const npcs = [
  { id: "bram", name: "Bram", ties: { mira: { closeness: 0.9, label: "sister" } } },
  { id: "mira", name: "Mira" },
];
await sure(() => api.POST("/v1/worlds/{world}/npcs", { params: { path }, body: { npcs } }));

const ann = { id: "ann", name: "Ann", type: "player" } as const;
const ticks: Omit<Event, "id">[][] = [
  [{ kind: "rescue", actor: ann, target: "bram", text: "pulled {target} out of the river" }],
  [],
  [{ kind: "say", actor: ann, target: "mira", text: "Hello!", reading: { acts: ["greeting"] }, reply: true }],
];

let cursor = 0;
for (const happened of ticks) {
  const events = happened.map((event) => ({ ...event, id: randomUUID() }));
  await sure(() => api.POST("/v1/worlds/{world}/events", { params: { path }, body: { events, generation } }));

  const time = { by: "6h", id: randomUUID(), generation };
  await sure(() => api.POST("/v1/worlds/{world}/clock/advance", { params: { path }, body: time }));

  const feed = await sure(() => api.GET("/v1/worlds/{world}/outputs", { params: { path, query: { after: cursor } } }));
  for (const item of feed.items) {
    if (item.type === "reply") console.log(`${item.npc}: ${item.lines?.map((line) => line.text).join(" ")}`);
    if (item.type === "bond") console.log(`${item.npc} now trusts ${item.toward} at ${item.trust}`);
  }
  cursor = Number(feed.next);
}
