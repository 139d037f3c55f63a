name: A keepsake
world: {seed: 1, language: en}
cast:
  npcs:
    mira:
      name: Mira
      companion: {keepsake: true, diary: true}
  players:
    ann: {name: Ann}
    cy: {name: Cy}
steps:
  - note: Ann and Cy have different histories with her.
  - talk: {npc: mira, player: ann, text: "Hello! My name is Ann."}
  - event: {kind: gift, actor: ann, target: mira, object: a jar of honey}
  - advance: 1d
  - talk: {id: sea, npc: mira, player: ann, text: "My father died at sea, and I have not seen the coast since."}
  - talk: {npc: mira, player: cy, text: "Keep this between us. I owe the miller forty crowns."}
  - advance: 1d
  - event: {id: river, kind: rescue, actor: ann, target: mira, text: "pulled {target} out of the river"}
  - event: {id: theft, kind: steal, actor: cy, target: mira, object: a silver ring, privacy: confided}
  - advance: 1d

  - note: Months later the honey has left her memory, but it is still the first gift. Nothing of Cy's is in it.
  - advance: 60d
  - talk: {npc: mira, player: ann, text: "I have come back. I still think of the river."}
  - expect: {keepsake: {npc: mira, player: ann, days_together: 4, contains: a jar of honey, lacks: forty crowns}}
  - expect: {keepsake: {npc: mira, player: cy, days_together: 2, contains: forty crowns}}
