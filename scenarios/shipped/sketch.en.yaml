name: A character from little
world: {seed: 1}
cast:
  players:
    ann: {name: Ann}
    cy: {name: Cy}
steps:
  - note: Ann gives a name, what he called her, one line and a pasted chat.
  - sketch:
      npc: grandad
      name: Grandad
      player: ann
      address: Pickle
      line: mind how you go, Pickle
      chat: |
        [12/03/2021, 09:14] Grandad: morning Pickle 🙂
        [12/03/2021, 09:20] Ann: Morning! I start at the bakery on Monday.
        [12/03/2021, 09:21] Grandad: well that's grand 🙂
        [12/03/2021, 09:22] Grandad: have you eaten?
        [12/03/2021, 18:02] Ann: How is the garden?
        [12/03/2021, 18:30] Grandad: well the tomatoes are in the greenhouse now
        [12/03/2021, 18:31] Grandad: i left the shed key under the blue pot 🙂
  - talk: {npc: grandad, player: ann, text: Hello!}
  - expect: {reply: {contains: Pickle}}

  - note: The chat is his first memory, and it does not fade.
  - advance: 60d
  - talk: {npc: grandad, player: ann, text: "Where is the shed key?"}
  - expect: {reply: {contains: blue pot, manner: warm}}
  - talk: {npc: grandad, player: ann, text: Goodbye.}
  - expect: {reply: {contains: mind how you go}}

  - note: Another player meets his manner, and nothing of the chat.
  - talk: {npc: grandad, player: cy, text: "Where is the shed key?"}
  - expect: {reply: {lacks: blue pot}}
