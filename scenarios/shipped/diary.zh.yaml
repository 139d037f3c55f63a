name: 日记
world: {seed: 1, language: zh, timezone: Asia/Shanghai, start: 2026-03-02T08:00:00}
cast:
  npcs:
    bram:
      name: 老铁
      companion:
        diary: {title: 铁匠铺杂记, paper: parchment, exclude: [trade]}
  players:
    ann: {name: 阿安}
    cy: {name: 小赛}
steps:
  - note: 这一天来了两个玩家。
  - talk: {npc: bram, player: ann, text: "你好，我叫阿安。"}
  - event: {kind: trade, actor: ann, target: bram, object: 马掌}
  - advance: 6h
  - event: {kind: gift, actor: ann, target: bram, object: 一块苹果饼}
  - advance: 5h
  - talk: {npc: bram, player: cy, text: "别告诉别人，我欠了磨坊主四十两银子。"}

  - note: UTC 20:30 在上海已是第二天凌晨。
  - event: {id: fire, kind: rescue, actor: ann, target: bram, text: "把{target}从浓烟里拖了出来", at: "2026-03-02T20:30:00Z"}
  - advance: {to: 2026-03-04T09:00:00}
  - show: {diary: bram}
  - expect: {diary: {npc: bram, date: 2026-03-02, contains: 一块苹果饼, lacks: 马掌}}
  - expect: {diary: {npc: bram, date: 2026-03-03, contains: 浓烟}}

  - note: 玩家只看得到自己可以知道的部分，昨天的日记也会在谈话里提起。
  - expect: {diary: {npc: bram, player: cy, contains: 四十两}}
  - expect: {diary: {npc: bram, player: ann, lacks: 四十两}}
  - talk: {npc: bram, player: ann, text: "早上好！"}
  - expect: {reply: {recalls: fire}}

  - note: 没有来往的日子不写。
  - advance: 3d
  - expect: {diary: {npc: bram, entries: 3}}
