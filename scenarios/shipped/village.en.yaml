name: A month in Thornwick
world: {seed: 7, start: 2026-03-02T08:00:00, timezone: Europe/London}

cast:
  npcs:
    bram:
      name: Bram
      persona: The village smith. Gruff, fair.
      biography:
        - I was born in Thornwick, in the room above the forge.
        - My father taught me the trade. He died six winters ago.
        - I'm forty-two, and I never married.
        - I keep a grey cat called Cinder.
        - On rest days I fish for trout below the weir.
      intent: {wants: [pay off the forge], fears: [fire], honesty: 0.8}
      ties: {mira: {closeness: 0.9, label: sister}}
      schedule:
        - {start: "13:00", end: "17:00", place: forge, activity: working the forge, busy: true}
    mira:
      name: Mira
      persona: The baker, and Bram's sister.
      biography:
        - I've lived in Thornwick all my life.
        - I learned to bake from old Widow Tansy, and took over her oven ten years ago.
        - My husband Col drives the carrier's cart. He is away three days in seven.
        - We have one daughter, Wren, who is six.
        - I love singing, though only the dough hears it.
      ties: {bram: {closeness: 0.9, label: brother}}
      companion:
        diary: true
        keepsake: true
        stories:
          fair:
            title: A day at the fair
            chapters:
              - {title: The road, text: "{me} loads the last tray of buns, and you take the cart's other handle."}
              - {title: The stalls, text: "By noon the buns are gone, and there is time to wander.", recalls: the mountain}
              - {title: The way home, text: "The cart is light, and neither of you is in a hurry."}
    odo:
      name: Odo
      persona: A pedlar, new in the village.
      biography:
        - I come from Saltmarsh, on the coast.
        - I have been on the road since I was twelve.
        - My mule is called Duchess. She bites.
        - I sleep in the miller's barn.
      intent:
        honesty: 0.2
        secrets:
          - about: the silver spoons
            truth: I took the spoons from the manor.
            cover: The spoons were my grandmother's, rest her soul.
  players:
    ann: {name: Ann}
    cy: {name: Cy}
    dee: {name: Dee}
  entities:
    hatchet: {name: hatchet, description: "Small, but it holds an edge.", facts: {price: 9 crowns}, known_to: [bram]}
    loaf: {name: seed loaf, description: Baked this morning., facts: {price: 2 pence}, known_to: [mira]}
    ribbon: {name: silk ribbon, description: Blue as a jay's wing., facts: {price: 5 pence}, known_to: [odo]}

steps:
  - note: Ten ordinary days.
  - repeat:
      times: 20
      steps: &half_a_day
        - events:
            - {kind: greet, actor: ann, target: bram}
            - {kind: greet, actor: ann, target: mira}
            - {kind: greet, actor: cy, target: bram}
            - {kind: greet, actor: cy, target: odo}
            - {kind: greet, actor: dee, target: bram}
            - {kind: greet, actor: dee, target: mira}
            - {kind: greet, actor: dee, target: odo}
            - {kind: trade, actor: cy, target: odo, object: lamp oil}
        - advance: 12h

  - note: One day is not ordinary.
  - event:
      id: avalanche
      kind: rescue
      actor: ann
      target: bram
      text: pulled {target} out of the avalanche
      place: north pass
  - show: {bond: {npc: bram, toward: ann}}
  - repeat: {times: 2, steps: *half_a_day}

  - note: A day later, who knows?
  - show: {who_knows: avalanche}
  - expect: {memory: {npc: mira, event: avalanche, how: heard, who: ann, whom: bram}}
  - expect: {memory: {npc: odo, event: avalanche, count: 0}}
  - talk: {npc: mira, player: ann, text: "Good morning, Mira!"}
  - expect: {reply: {recalls: avalanche, contains: or so Bram says}}

  - note: Ann calls while Bram is at work.
  - advance: 6h
  - talk: {npc: bram, player: ann, text: "Could you lend me a hammer?"}
  - expect: {reply: {status: later, spoken: false}}
  - advance: 1h
  - event: {id: cart, kind: help, actor: mira, target: bram, text: "brought {target} a cart of coal"}
  - advance: 17h
  - expect: {reply: {status: later, stance: agree, recalls: cart}}

  - note: Cy asks questions that an honest smith and a sly pedlar would rather not hear.
  - talk: {npc: bram, player: cy, text: "Were you here on the night of the fire?"}
  - expect: {reply: {stance: refuse}}
  - talk: {npc: odo, player: cy, text: "Where did you get those silver spoons?"}
  - expect: {reply: {stance: lie, lacks: manor}}
  - repeat: {times: 20, steps: *half_a_day}

  - note: Ann stays away for a week.
  - repeat:
      times: 7
      steps:
        - events:
            - {kind: greet, actor: cy, target: bram}
            - {kind: greet, actor: cy, target: odo}
            - {kind: greet, actor: dee, target: bram}
            - {kind: greet, actor: dee, target: mira}
        - advance: 1d
  - show: {bond: {npc: bram, toward: ann}}
  - expect: {bond: {npc: bram, toward: ann, trust: 52}}
  - talk: {npc: bram, player: ann, text: "Hello, Bram."}
  - expect: {reply: {contains: 7 days}}
  - talk: {npc: bram, player: ann, text: "Do you remember who saved you on the snowy mountain?"}
  - expect: {reply: {recalls: avalanche}}
  - advance: 1d

  - note: At the month's end, this is what they hold.
  - show: {memories: {npc: bram}}
  - show: {memories: {npc: mira}}
  - show: {memories: {npc: odo}}
  - expect: {memory: {npc: bram, event: avalanche, tier: long_term, clarity: clear}}
  - expect: {memory: {npc: bram, kind: greet, tier: long_term, count: 0}}
  - expect: {recall: {npc: bram, query: the avalanche, player: ann, first: avalanche}}
