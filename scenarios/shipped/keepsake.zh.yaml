name: 纪念册
world: {seed: 1, language: zh}
cast:
  npcs:
    mira:
      name: 小梅
      companion: {keepsake: true, diary: true}
  players:
    ann: {name: 阿安}
    cy: {name: 小赛}
steps:
  - note: 阿安和小赛跟她各有各的过往。
  - talk: {npc: mira, player: ann, text: "你好！我叫阿安。"}
  - event: {kind: gift, actor: ann, target: mira, object: 一罐蜂蜜}
  - advance: 1d
  - talk: {id: sea, npc: mira, player: ann, text: "我父亲在海上去世了，从那以后我再没去过海边。"}
  - talk: {npc: mira, player: cy, text: "别告诉别人，我欠了磨坊主四十两银子。"}
  - advance: 1d
  - event: {id: river, kind: rescue, actor: ann, target: mira, text: "把{target}从河里救了上来"}
  - event: {id: theft, kind: steal, actor: cy, target: mira, object: 一枚银戒指, privacy: confided}
  - advance: 1d

  - note: 几个月后她已记不起那罐蜂蜜，但它仍是第一份礼物。册子里没有小赛的任何事。
  - advance: 60d
  - talk: {npc: mira, player: ann, text: "我回来了。我还常想起那条河。"}
  - expect: {keepsake: {npc: mira, player: ann, days_together: 4, contains: 一罐蜂蜜, lacks: 四十两}}
  - expect: {keepsake: {npc: mira, player: cy, days_together: 2, contains: 四十两}}
