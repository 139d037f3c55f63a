"""What holds an NPC back from a step that it is ready for."""

from townsfolk.actors.intent.occasions import Prospect
from townsfolk.actors.model.messages import Scene
from townsfolk.actors.perception.subjects import touched_by
from townsfolk.actors.society.motives import names, shows
from townsfolk.memory.model.memories import Reason


def for_good(prospect: Prospect) -> Reason | None:
    """Its honesty, or a fear of the deed itself."""
    npc, step = prospect.npc, prospect.step
    kind, intent = npc.rules.kinds[step.do.kind], npc.spec.intent
    if step.bold:
        return None
    is_underhand = kind.is_theft or kind.weight == "betrayal" or (kind.harmful and step.is_unnoticed)
    if is_underhand and intent.honesty >= npc.rules.plans.scruples_from:
        return prospect.reason("step_too_honest", honesty=intent.honesty)
    details = " ".join(filter(None, (step.do.text, step.do.object, step.do.place)))
    feared = list(touched_by(npc, intent.fears, details, None))
    if kind.harmful and not step.is_unnoticed and (target := npc.party_of(prospect.target or "")):
        feared += [fear for fear in intent.fears if _is_of(prospect, fear, target.id)]
    return prospect.reason("step_feared", fear=feared[0]) if feared else None


def impossibility(prospect: Prospect, scene: Scene) -> Reason | None:
    npc, step, target = prospect.npc, prospect.step, prospect.target
    if target and npc.party_of(target) is None:
        return prospect.reason("step_no_target", name=target)
    needs_life = not step.is_unnoticed or npc.rules.kinds[step.do.kind].effect == "death"
    if target and target in scene.gone and needs_life:
        return prospect.reason("step_gone", name=npc.name_of(target))
    return None


def hindrance(prospect: Prospect, scene: Scene, *, is_fit: bool) -> Reason | None:
    if not is_fit:
        return prospect.reason("step_unfit")
    return impossibility(prospect, scene) or (_watched(prospect, scene) if prospect.fits(scene) else None)


def _watched(prospect: Prospect, scene: Scene) -> Reason | None:
    """It does no wrong in front of one whom it fears; or of anyone, if it fears being caught."""
    npc, step = prospect.npc, prospect.step
    if step.bold or not npc.rules.kinds[step.do.kind].harmful:
        return None
    for onlooker in (each for each in scene.company if each.id != prospect.target):
        for fear in npc.spec.intent.fears:
            if shows("discovery", fear) or _is_of(prospect, fear, onlooker.id):
                return prospect.reason("step_watched", fear=fear, name=onlooker.name)
    return None


def _is_of(prospect: Prospect, fear: str, who: str) -> bool:
    person = prospect.npc.party_of(who)
    return person is not None and names(prospect.npc, fear, person)
