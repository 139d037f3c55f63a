name: 言语如何影响信任，以及无法挽回的事
world: {seed: 1, language: zh, timezone: Asia/Shanghai}
cast:
  npcs:
    bram: {name: 老铁, intent: {fears: [火灾]}}
  players:
    ann: {name: 阿安}
    cy: {name: 小齐}
    dee: {name: 阿蝶}
    eli: {name: 阿立}
steps:
  - note: 意见不同不扣信任，轻蔑才扣。
  - talk: {npc: bram, player: ann, text: "我不同意。"}
  - talk: {npc: bram, player: ann, text: "你错了。"}
  - expect: {reply: {stance: disagree}}
  - expect: {bond: {npc: bram, toward: ann, trust: 30}}
  - talk: {npc: bram, player: ann, text: "你这个废物。"}
  - talk: {npc: bram, player: ann, text: "你脑子进水了吧。"}
  - expect: {bond: {npc: bram, toward: ann, trust: 26}}

  - note: 一天夸两百次，好感只加3，重启也一样。
  - repeat: &flattery
      times: 100
      steps:
        - talk: {npc: bram, player: cy, text: "你真厉害。"}
  - restart: true
  - repeat: *flattery
  - expect: {bond: {npc: bram, toward: cy, affection: 23, trust: 30}}

  - note: 触及恐惧的旧怨，只在他低落时才会脱口而出。
  - event:
      id: torch
      kind: threaten
      actor: dee
      target: bram
      object: 那支火把
      text: "扬言要让{target}家里来一场火灾"
  - event: {kind: apologize, actor: dee, target: bram}
  - advance: 10d
  - talk: {npc: bram, player: dee, text: "你好！"}
  - expect: {reply: {not_because: grievance, lacks: 火把}}
  - event: {kind: steal, actor: ann, target: bram, object: 积蓄}
  - expect: {mind: {npc: bram, spirits: {max: -0.2}}}
  - talk: {npc: bram, player: dee, text: "今天天气不错。"}
  - expect: {reply: {because: grievance, recalls: torch, contains: 火把, lacks: 扬言}}

  - note: 背叛之后，信任永远有了上限。
  - bond: {npc: bram, toward: eli, trust: 80}
  - event: {id: betrayal, kind: betray, actor: eli, target: bram}
  - event: {kind: apologize, actor: eli, target: bram, cause: betrayal}
  - advance: 365d
  - repeat: {times: 5, steps: [{event: {kind: rescue, actor: eli, target: bram}}]}
  - expect: {bond: {npc: bram, toward: eli, trust: 50}}
