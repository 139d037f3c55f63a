name: A side story
world: {seed: 1, language: en}
cast:
  npcs:
    mira:
      name: Mira
      companion:
        stories:
          trip:
            title: Seven days to the coast
            chapters:
              - {title: Setting out, text: "{me} locks the door twice, and you take the east road before the village wakes."}
              - title: The ford
                text: The river runs high and brown after a week of rain.
                recalls: the river
              - title: The fork
                text: One road climbs to the pass, and the other goes round by an inn.
                choices:
                  - {text: Take the pass, then: "You shoulder both packs, and {me} lets you.", to: pass}
                  - {text: Go round by the inn, to: inn}
              - {id: pass, title: The pass, text: "The wind takes your words away, so you point at things instead.", next: rain}
              - {id: inn, title: The inn, text: "There is one table, one stew, and a cat that wants it."}
              - {id: rain, title: Rain, text: "You wait out the afternoon under a hay cart."}
              - {title: The campfire, text: "{me} sits up late, feeding twigs to the fire.", when: {trust: {min: 50}}}
              - {title: The coast, text: "You smell it before you see it, and then the road simply ends.", recalls: the sea}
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

  - note: One outline gives each a story of their own, and changes nothing in her.
  - story: {id: for-ann, npc: mira, player: ann, outline: trip}
  - story: {id: for-cy, npc: mira, player: cy, outline: trip}
  - expect: {story: {npc: mira, story: for-ann, chapters: 8, recalls: river}}
  - expect: {story: {npc: mira, story: for-ann, recalls: sea}}
  - expect: {story: {npc: mira, story: for-cy, chapters: 7, recalls: theft, lacks: father}}
