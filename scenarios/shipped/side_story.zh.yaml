name: 番外
world: {seed: 1, language: zh}
cast:
  npcs:
    mira:
      name: 小梅
      companion:
        stories:
          trip:
            title: 七天到海边
            chapters:
              - {title: 出发, text: "{me}把门锁了两遍。村子还没醒，你们就上了东边的路。"}
              - title: 渡口
                text: 下了一周的雨，河水又高又浑。
                recalls: 河里
              - title: 岔路
                text: 一条路翻山口，另一条绕道客栈。
                choices:
                  - {text: 翻山口, then: "你把两个包袱都背上，{me}没跟你争。", to: pass}
                  - {text: 绕道客栈, to: inn}
              - {id: pass, title: 山口, text: "风把话都刮跑了，你们只好用手比画。", next: rain}
              - {id: inn, title: 客栈, text: "一张桌子，一锅炖菜，还有一只惦记着炖菜的猫。"}
              - {id: rain, title: 雨, text: "你们躲在草车底下，等了一个下午。"}
              - {title: 篝火, text: "{me}很晚还没睡，一根一根往火里添树枝。", when: {trust: {min: 50}}}
              - {title: 海边, text: "还没看见就先闻到了，然后路就到了头。", recalls: 海边}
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

  - note: 同一份大纲，给每个人写出各自的故事，她自己什么也没变。
  - story: {id: for-ann, npc: mira, player: ann, outline: trip}
  - story: {id: for-cy, npc: mira, player: cy, outline: trip}
  - expect: {story: {npc: mira, story: for-ann, chapters: 8, recalls: river}}
  - expect: {story: {npc: mira, story: for-ann, recalls: sea}}
  - expect: {story: {npc: mira, story: for-cy, chapters: 7, recalls: theft, lacks: 父亲}}
