name: 藏在心里的判断
world: {seed: 1, language: zh}
cast:
  npcs:
    hale:
      name: 老海
      voice:
        lines:
          - {id: key, text: "{name}，拿着，这是灯塔的钥匙。", when: {situation: agenda, belief: {接班人: {min: 70}}}}
      companion:
        beliefs:
          接班人:
            start: 20
            evidence:
              - {when: {happens: {kind: rescue}}, change: 35}
              - {when: {says: [守灯塔, 看着灯]}, change: 20, times: 1}
              - {when: {happens: {kind: steal}}, change: -40}
            attitudes:
              - {min: 70, manner: warm}
    mira: {name: 小梅}
  players:
    ann: {name: 阿安}
steps:
  - note: 守塔人在想，阿安是不是那个接班的人。来往一个月，什么也说明不了。
  - repeat:
      times: 30
      steps:
        - talk: {npc: hale, player: ann, text: 今天天气真好。}
        - advance: 1d
  - expect: {belief: {npc: hale, player: ann, belief: 接班人, value: 20}}

  - note: 她的话只算一次，而且得是真心的。
  - talk: {npc: hale, player: ann, text: 我才不会守灯塔。}
  - expect: {belief: {npc: hale, player: ann, belief: 接班人, value: 20}}
  - talk: {npc: hale, player: ann, text: 总得有人接着守灯塔。}
  - talk: {npc: hale, player: ann, text: 我可以替你看着灯。}
  - expect: {belief: {npc: hale, player: ann, belief: 接班人, value: 40}}
  - expect: {reply: {manner: plain}}

  - note: 亲眼看见的事才算数。她只觉得他待自己亲近了。
  - event: {kind: rescue, actor: ann, target: mira, witnesses: [hale]}
  - expect: {belief: {npc: hale, player: ann, belief: 接班人, value: 75}}
  - advance: 1h
  - talk: {npc: hale, player: ann, text: 晚上好。}
  - expect: {reply: {manner: warm, line: key, lacks: 接班人}}
