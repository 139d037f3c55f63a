name: 守约与失约
world: {seed: 1, language: zh, timezone: Asia/Shanghai}
cast:
  npcs:
    bram: {name: 老铁}
  players:
    ann: {name: 阿安}
    cy: {name: 小齐}
    dee: {name: 阿蝶}
steps:
  - note: 如约而来，信任加8。
  - talk: {id: kept, npc: bram, player: ann, text: "我明天再来。"}
  - advance: 1d
  - talk: {npc: bram, player: ann, text: "你好！"}
  - expect: {promise: {npc: bram, id: kept, status: kept}}
  - expect: {bond: {npc: bram, toward: ann, trust: 38}}

  - note: 问句、否定、愿望和别人的话都不算承诺。
  - talk: {npc: bram, player: ann, text: "你明天还来吗？"}
  - talk: {npc: bram, player: ann, text: "我明天不来了。"}
  - talk: {npc: bram, player: ann, text: "但愿我明天能再来。"}
  - talk: {npc: bram, player: ann, text: "他说他明天再来。"}
  - expect: {memory: {npc: bram, status: open, count: 0}}

  - note: 第一次失约：信任减12，他会问起。
  - bond: {npc: bram, toward: cy, trust: 60}
  - talk: {id: broken, npc: bram, player: cy, text: "我明天再来。"}
  - advance: 2d
  - expect: {promise: {npc: bram, id: broken, status: broken}}
  - expect: {bond: {npc: bram, toward: cy, trust: 48}}
  - talk: &hello {npc: bram, player: cy, text: "你好！"}
  - expect: {reply: {because: stood_up_asks}}

  - note: 第二次：他话少了。
  - talk: &again {npc: bram, player: cy, text: "我保证明天一定来。"}
  - advance: 2d
  - talk: *hello
  - expect: {reply: {because: stood_up_short, manner: short, bubbles: 1}}

  - note: 第三次：他不再问了。
  - talk: *again
  - advance: 2d
  - talk: *hello
  - expect: {reply: {because: stood_up_silent, not_because: stood_up_asks}}

  - note: 守约可以慢慢挽回。
  - repeat: {times: 3, steps: [{talk: *again}, {advance: 1d}, {talk: *hello}]}
  - talk: *again
  - advance: 2d
  - talk: *hello
  - expect: {reply: {because: stood_up_asks}}

  - note: 服务器查证不了的承诺不扣信任。他会问起，由游戏来了结。
  - talk: {id: coal, npc: bram, player: dee, text: "我明天给你带煤来。"}
  - advance: 2d
  - talk: {npc: bram, player: dee, text: "你好！"}
  - expect: {reply: {because: agenda_promise_due, recalls: coal}}
  - expect: {bond: {npc: bram, toward: dee, trust: 30}}
  - event: {kind: promise_kept, promise: coal}
  - expect: {bond: {npc: bram, toward: dee, trust: 38}}

  - note: 离开十天：过了第三天，每天少2点信任，他也会留意到。
  - advance: 10d
  - talk: {npc: bram, player: dee, text: "你好！"}
  - expect: {reply: {because: returned, contains: "10"}}
  - expect: {bond: {npc: bram, toward: dee, trust: 24}}
