name: A diary
world: {seed: 1, language: en, timezone: Asia/Shanghai, start: 2026-03-02T08:00:00}
cast:
  npcs:
    bram:
      name: Bram
      companion:
        diary: {title: The forge book, paper: parchment, exclude: [trade]}
  players:
    ann: {name: Ann}
    cy: {name: Cy}
steps:
  - note: A day with two players in it.
  - talk: {npc: bram, player: ann, text: "Hello. My name is Ann."}
  - event: {kind: trade, actor: ann, target: bram, object: horseshoes}
  - advance: 6h
  - event: {kind: gift, actor: ann, target: bram, object: an apple pie}
  - advance: 5h
  - talk: {npc: bram, player: cy, text: "Keep this between us. I owe the miller forty crowns."}

  - note: 20:30 UTC is the next morning in Shanghai.
  - event: {id: fire, kind: rescue, actor: ann, target: bram, text: "dragged {target} out of the smoke", at: "2026-03-02T20:30:00Z"}
  - advance: {to: 2026-03-04T09:00:00}
  - show: {diary: bram}
  - expect: {diary: {npc: bram, date: 2026-03-02, contains: an apple pie, lacks: horseshoes}}
  - expect: {diary: {npc: bram, date: 2026-03-03, contains: smoke}}

  - note: A player meets only what they may hear of, and yesterday's entry comes up in talk.
  - expect: {diary: {npc: bram, player: cy, contains: forty crowns}}
  - expect: {diary: {npc: bram, player: ann, lacks: forty crowns}}
  - talk: {npc: bram, player: ann, text: "Good morning!"}
  - expect: {reply: {recalls: fire}}

  - note: A day without contact gets no entry.
  - advance: 3d
  - expect: {diary: {npc: bram, entries: 3}}
