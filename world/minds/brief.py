"""A brief on request. Like all looking, it changes nothing."""

from townsfolk.actors.dialogue.prompts.budget import BudgetTooSmall, fit
from townsfolk.actors.dialogue.prompts.sections import Occasion, gather, latest_line
from townsfolk.actors.dialogue.prompts.shape import Brief
from townsfolk.actors.model.messages import Cue
from townsfolk.world.api.errors import Fault, Invalid
from townsfolk.world.api.requests import BriefRequest, Recall
from townsfolk.world.core.snapshot import Snapshot, look
from townsfolk.world.search.recall import Recaller
from townsfolk.world.store.world_store import WorldStore

MATCHES_CONSIDERED = 40
"""More than a brief takes, as some are in its conversation already and some are lore or hearsay."""


async def brief(store: WorldStore, recaller: Recaller, npc: str, request: BriefRequest) -> Brief:
    player = request.player
    recaller.check(npc, player)
    mode = recaller.scope(npc, player, request.mode).mode
    cues: tuple[Cue, ...] = ()
    if query := request.text or await look(store, lambda snapshot: latest_line(snapshot.npc(npc), player)):
        search = Recall(query=query, player=player, mode=mode, k=MATCHES_CONSIDERED)
        cues = (await recaller.search(npc, search, convincing_only=True)).cues

    def build(snapshot: Snapshot) -> Brief:
        owner = snapshot.npc(npc)
        rules = owner.rules.brief
        occasion = Occasion(player, request.text, cues, mode, request.time_labels or rules.time_labels)
        try:
            return fit(gather(owner, occasion), request.budget or rules.budget, owner.language, mode)
        except BudgetTooSmall as error:
            cure = "Give at least that, or shorten the persona or the rule brief.last_exchanges."
            raise Invalid([Fault(("budget",), f"{error} {cure}")]) from None

    return await look(store, build)
