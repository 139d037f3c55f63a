name: Half a year later
cast:
  npcs:
    bram: {name: Bram}
    odo: {name: Odo}
  players:
    ann: {name: Ann}
    cy: {name: Cy}
lore:
  pass: {text: The north pass is closed from the first snow until Easter., keys: [north pass]}

steps:
  - event: {id: rescue, kind: rescue, actor: ann, target: bram, text: "pulled {target} out of the avalanche"}
  - event: {id: brawl, kind: attack, actor: cy, target: bram}
  - talk: {id: grief, npc: bram, player: ann, text: My mother died last night.}
  - talk: {npc: bram, player: ann, text: I love blackberries.}
  - advance: 10d
  - event: {kind: apologize, actor: cy, target: bram}
  - advance: 163d
  - talk: {id: small talk, npc: bram, player: cy, text: Nice weather.}
  - advance: 7d

  - note: What mattered is still there.
  - talk: {npc: bram, player: cy, text: "Who saved you from the avalanche?"}
  - expect: {reply: {recalls: rescue, contains: Ann}}
  - expect: {memory: {npc: bram, event: grief, tier: long_term, clarity: clear}}
  - expect: {memory: {npc: bram, event: brawl, status: mended}}
  - talk: {npc: bram, player: ann, text: "What do I like?"}
  - expect: {reply: {contains: blackberries}}
  - talk: {npc: odo, player: ann, text: "Can one cross the north pass?"}
  - expect: {reply: {contains: Easter}}

  - note: Last week's small talk is gone, and what Ann told Bram has reached nobody else.
  - expect: {recall: {npc: bram, player: cy, query: the weather, lacks: small talk}}
  - expect: {recall: {npc: bram, player: cy, query: mother died, lacks: grief}}
  - expect: {memory: {npc: odo, event: grief, count: 0}}
  - show: {memories: {npc: bram, tier: long_term}}
