name: Promises, kept and broken
world: {seed: 1}
cast:
  npcs:
    bram: {name: Bram}
  players:
    ann: {name: Ann}
    cy: {name: Cy}
    dee: {name: Dee}
steps:
  - note: A visit on the promised day keeps a promise, for 8 trust.
  - talk: {id: kept, npc: bram, player: ann, text: "I'll be back tomorrow."}
  - advance: 1d
  - talk: {npc: bram, player: ann, text: "Hello!"}
  - expect: {promise: {npc: bram, id: kept, status: kept}}
  - expect: {bond: {npc: bram, toward: ann, trust: 38}}

  - note: A question, a denial, a wish and another's word are no promises.
  - talk: {npc: bram, player: ann, text: "Will you be here tomorrow?"}
  - talk: {npc: bram, player: ann, text: "I won't be back tomorrow."}
  - talk: {npc: bram, player: ann, text: "I wish I could come tomorrow."}
  - talk: {npc: bram, player: ann, text: "Dee said, I'll be back tomorrow."}
  - expect: {memory: {npc: bram, status: open, count: 0}}

  - note: Stood up once, he loses 12 trust and asks about it.
  - bond: {npc: bram, toward: cy, trust: 60}
  - talk: {id: broken, npc: bram, player: cy, text: "I'll be back tomorrow."}
  - advance: 2d
  - expect: {promise: {npc: bram, id: broken, status: broken}}
  - expect: {bond: {npc: bram, toward: cy, trust: 48}}
  - talk: &hello {npc: bram, player: cy, text: "Hello!"}
  - expect: {reply: {because: stood_up_asks}}

  - note: Twice, he is short.
  - talk: &again {npc: bram, player: cy, text: "I'll come again tomorrow, I promise."}
  - advance: 2d
  - talk: *hello
  - expect: {reply: {because: stood_up_short, manner: short, bubbles: 1}}

  - note: Three times, he stops asking.
  - talk: *again
  - advance: 2d
  - talk: *hello
  - expect: {reply: {because: stood_up_silent, not_because: stood_up_asks}}

  - note: Kept promises walk that back.
  - repeat: {times: 3, steps: [{talk: *again}, {advance: 1d}, {talk: *hello}]}
  - talk: *again
  - advance: 2d
  - talk: *hello
  - expect: {reply: {because: stood_up_asks}}

  - note: What the server cannot check costs nothing. He asks, and the game settles it.
  - talk: {id: coal, npc: bram, player: dee, text: "I'll bring you coal tomorrow."}
  - advance: 2d
  - talk: {npc: bram, player: dee, text: "Hello!"}
  - expect: {reply: {because: agenda_promise_due, recalls: coal}}
  - expect: {bond: {npc: bram, toward: dee, trust: 30}}
  - event: {kind: promise_kept, promise: coal}
  - expect: {bond: {npc: bram, toward: dee, trust: 38}}

  - note: Ten days away cost 2 trust for each day past the third, and he notices.
  - advance: 10d
  - talk: {npc: bram, player: dee, text: "Hello!"}
  - expect: {reply: {because: returned, contains: "10"}}
  - expect: {bond: {npc: bram, toward: dee, trust: 24}}
