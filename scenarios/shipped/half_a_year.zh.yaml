name: 半年之后
world: {language: zh, timezone: Asia/Shanghai}
cast:
  npcs:
    bram: {name: 老铁}
    odo: {name: 胡三}
  players:
    ann: {name: 阿安}
    cy: {name: 小齐}
lore:
  pass: {text: 北山口从下第一场雪起就封路，清明才开。, keys: [北山口]}

steps:
  - event: {id: rescue, kind: rescue, actor: ann, target: bram, text: "把{target}从雪崩里救了出来"}
  - event: {id: brawl, kind: attack, actor: cy, target: bram}
  - talk: {id: grief, npc: bram, player: ann, text: 我妈妈昨晚去世了。}
  - talk: {npc: bram, player: ann, text: 我最喜欢吃桑葚。}
  - advance: 10d
  - event: {kind: apologize, actor: cy, target: bram}
  - advance: 163d
  - talk: {id: small talk, npc: bram, player: cy, text: 今天天气不错。}
  - advance: 7d

  - note: 要紧的事都还记得。
  - talk: {npc: bram, player: cy, text: "雪崩那次是谁救了你？"}
  - expect: {reply: {recalls: rescue, contains: 阿安}}
  - expect: {memory: {npc: bram, event: grief, tier: long_term, clarity: clear}}
  - expect: {memory: {npc: bram, event: brawl, status: mended}}
  - talk: {npc: bram, player: ann, text: "我喜欢什么？"}
  - expect: {reply: {contains: 桑葚}}
  - talk: {npc: odo, player: ann, text: "北山口能走吗？"}
  - expect: {reply: {contains: 清明}}

  - note: 上周的闲聊已经忘了，阿安告诉老铁的事也没有传给别人。
  - expect: {recall: {npc: bram, player: cy, query: 天气, lacks: small talk}}
  - expect: {recall: {npc: bram, player: cy, query: 妈妈去世, lacks: grief}}
  - expect: {memory: {npc: odo, event: grief, count: 0}}
  - show: {memories: {npc: bram, tier: long_term}}
