name: A shop, and the woman who keeps it
world: {seed: 1}
cast:
  npcs:
    marta:
      name: Marta
      persona: A widow of fifty, born in Oakford, with a lame dog.
      biography:
        - I have kept this shop for twenty years.
        - My dog is called Pip. A cart ran over his paw.
      ties: {finn: {closeness: 0.9, label: brother}}
      voice:
        lines:
          - id: marta-no-haggling
            text: "The {it} is worth every bit of {it.price}, {name}."
            when: {like: ["That's too expensive.", "Can you go any lower?", "How about a discount?"]}
      actions:
        - name: sell
          when: {like: ["I'll take it.", "I want to buy that.", "Sold!", "I'll have that one."]}
        - name: give_item
          args: {item: bread, count: 1}
          cooldown: 1d
          when: {stance: agree, like: ["Could you give me some bread?", "Can you spare a loaf?"]}
    finn: {name: Finn}
  players:
    ann: {name: Ann}
  entities:
    axe:
      name: iron axe
      description: Heavy, with an ash handle. It will fell an oak in a morning.
      facts: {price: 40 gold, weight: six pounds}
      known_to: [marta]
    lantern:
      name: storm lantern
      description: It stays lit in any wind.
      facts: {price: 12 gold}
      known_to: [marta]
steps:
  - note: She has a life to talk about.
  - talk: {npc: marta, player: ann, text: "Where were you born?"}
  - expect: {reply: {contains: I was born in Oakford, lacks: widow}}
  - talk: {npc: marta, player: ann, text: "What's your dog called?"}
  - expect: {reply: {contains: Pip}}
  - talk: {npc: marta, player: ann, text: "Who is Finn?"}
  - expect: {reply: {contains: my brother, about: finn}}

  - note: The talk keeps its subject, from the first question to the sale.
  - talk: {npc: marta, player: ann, text: "What do you sell?"}
  - expect: {reply: {contains: storm lantern}}
  - talk: {npc: marta, player: ann, text: "What's the axe like?"}
  - expect: {reply: {contains: ash handle, about: axe}}
  - talk: {npc: marta, player: ann, text: "How much?"}
  - expect: {reply: {contains: 40 gold, about: axe}}
  - talk: {npc: marta, player: ann, text: "That's a bit steep. Any discount?"}
  - expect: {reply: {line: marta-no-haggling, contains: 40 gold}}
  - talk: {npc: marta, player: ann, text: "All right, I'll buy it."}
  - expect: {reply: {stance: agree, action: sell, about: axe}}

  - note: A favour needs a real reason, and is not done twice in a day.
  - talk: {npc: marta, player: ann, text: "Could you give me some bread?"}
  - expect: {reply: {stance: ask}}
  - talk: {npc: marta, player: ann, text: "Because bananas."}
  - expect: {reply: {stance: refuse, because: no_grounds}}
  - talk: {npc: marta, player: ann, text: "Because my children are starving."}
  - expect: {reply: {stance: agree, action: give_item, args: {item: bread, count: 1}}}
  - bond: {npc: marta, toward: ann, trust: 60}
  - talk: {npc: marta, player: ann, text: "Can you spare another loaf?"}
  - expect: {reply: {stance: refuse, because: action_spent}}
