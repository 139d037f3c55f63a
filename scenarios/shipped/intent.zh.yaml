name: 各有各的心思
world: {seed: 1, language: zh, timezone: Asia/Shanghai}
cast:
  npcs:
    hale:
      name: 老何
      intent:
        honesty: 0.9
        secrets: &mill
          - {about: 老磨坊, truth: "是我忘了吹灯。", cover: "那是雷劈的。"}
    odo:
      name: 胡三
      intent: {honesty: 0.2, secrets: *mill}
      voice:
        lines:
          - {id: odo-no-sale, text: "{name}，我不跟贼做买卖。", when: {stance: refuse, remembers: {kind: steal}}}
      actions:
        - {name: refuse_trade, stance: refuse, when: {acts: request, remembers: {kind: steal}}}
    bram:
      name: 老铁
      intent:
        wants: [还清铁匠铺的债]
        turning_points:
          - {want: 还清铁匠铺的债, on: {kind: gift, words: 金子}, then: 收个徒弟}
      schedule:
        - {start: "13:00", end: "16:00", activity: 打铁, busy: true}
    mira: {name: 小梅}
  players:
    ann: {name: 阿安}
    cy: {name: 小齐}
steps:
  - note: 同一个不愿提的问题，问老实人和不老实的人。
  - talk: {npc: hale, player: ann, text: &dreaded "老磨坊到底出了什么事？"}
  - expect: {reply: {stance: refuse, lacks: 吹灯}}
  - talk: {npc: odo, player: ann, text: *dreaded}
  - expect: {reply: {stance: lie, contains: 雷劈}}
  - talk: {npc: odo, player: ann, text: "真的吗？"}
  - expect: {reply: {stance: lie, because: same_lie}}
  - bond: {npc: odo, toward: ann, trust: 75}
  - talk: {npc: odo, player: ann, text: *dreaded}
  - expect: {reply: {stance: confide, contains: 吹灯}}

  - note: 有违心愿的请求，再信任也不答应。
  - bond: {npc: bram, toward: ann, trust: 80, affection: 60}
  - talk: {npc: bram, player: ann, text: "请你别再想着还清铁匠铺的债了，跟我走吧。"}
  - expect: {reply: {stance: refuse, because: against_want}}
  - talk: {npc: bram, player: ann, text: "求你了。"}
  - expect: {reply: {stance: refuse}}

  - note: 迟了三小时的回答，会提到其间发生的事。
  - advance: 5h
  - talk: {npc: bram, player: ann, text: "你最近好吗？"}
  - expect: {reply: {status: later, spoken: false}}
  - advance: 1h
  - event: {id: pie, kind: gift, actor: mira, target: bram, object: 一块糕}
  - advance: 2h
  - expect: {reply: {status: later, spoken: true, recalls: pie, contains: 打铁}}

  - note: 心愿实现了，又有了新的。他主动捎话告诉她。
  - event: {kind: gift, actor: mira, target: bram, object: 一袋金子}
  - expect: {mind: {npc: bram, no_longer_wants: 还清铁匠铺的债, wants: 收个徒弟}}
  - advance: 4d

  - note: 对付小偷，用的是设计者写的动作和台词。
  - event: {kind: steal, actor: cy, target: mira, witnesses: [odo]}
  - talk: {npc: odo, player: cy, text: "能不能卖我一根绳子？"}
  - expect: {reply: {stance: refuse, action: refuse_trade, line: odo-no-sale}}
