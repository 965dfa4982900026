"""Effects that have been checked, put into words for rules text."""

from gamebatch.documents.expression_syntax import Tree, parse
from gamebatch.documents.text import Json, fold
from gamebatch.games.gwentstone.core.effects.groups import GROUPS

_NAMES = {
    "self": "this card",
    "it": "it",
    "target": "the target",
    "subject": "that card",
    "source": "the card that did it",
    "chosen": "the chosen one",
    "each": "that one",
}
_FACTS = {
    "round": "the round's number",
    "amount": "the damage taken",
    "yourTurn": "it is your turn",
    "you.mana": "your mana",
    "you.deck": "the size of your deck",
    "opponent.mana": "the opponent's mana",
    "opponent.deck": "the size of the opponent's deck",
}
_TRAITS = {
    "minion": "a minion",
    "tank": "a tank",
    "front": "of the front row",
    "frozen": "frozen",
    "spent": "spent",
}
_OPERATORS = {
    "+": "plus",
    "-": "minus",
    "*": "times",
    "//": "divided by",
    "%": "modulo",
    "==": "is",
    "!=": "is not",
    "<": "is below",
    "<=": "is at most",
    ">": "is above",
    ">=": "is at least",
    "and": "and",
    "or": "or",
}
_TEMPLATES = {
    "set": "set the {stat} of {target} to {amount}",
    "swap": "swap the {stat} of {target} with the {withStat} of {with}",
    "destroy": "destroy {target}",
    "freeze": "freeze {target}",
    "ready": "ready {target}",
    "steal": "steal {target}",
    "play": "place {card} for free",
    "discard": "discard {card}",
}


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."


def effect_text(effect: Json) -> str:
    if type(effect) is list:
        return ", then ".join([*map(_enclosed, effect[:-1]), *map(effect_text, effect[-1:])]) or "do nothing"
    effect = {key: value for key, value in effect.items() if value is not None}
    verb = fold(effect["do"])
    if verb in ("if", "foreach", "may", "choose"):
        return _control_text(verb, effect)
    words = {key: selector_text(effect[key]) for key in ("target", "with", "hero") if key in effect}
    words |= {key: fold(effect[key]) for key in ("stat", "withStat") if key in effect}
    if verb in _TEMPLATES:
        words |= {
            "card": selector_text(effect.get("card", "")),
            "amount": expression_text(effect.get("amount", 0)),
        }
        return _TEMPLATES[verb].format_map(words)
    return _amount_text(verb, effect, words)


def _enclosed(effect: Json) -> str:
    """In brackets, if what follows could be read as a part of it."""
    if type(effect) is list and len(effect) == 1:
        return _enclosed(effect[0])
    has_parts = len(effect) > 1 if type(effect) is list else "then" in effect
    return f"({effect_text(effect)})" if has_parts else effect_text(effect)


def _amount_text(verb: str, effect: dict[str, Json], words: dict[str, str]) -> str:
    amount = parse(effect.get("amount", 1))
    is_loss = amount[:2] == ["-", ["value", 0]] or (amount[0] == "value" and amount[1] < 0)
    if is_loss and verb in ("modify", "counter", "mana"):
        amount = ["value", -amount[1]] if amount[0] == "value" else amount[2]
    yours = fold(effect.get("player", "you")) == "you"

    def so_much(noun: str, ending: str = "") -> str:
        if amount[0] == "value":
            return f"1 {noun}" if amount[1] == 1 else f"{amount[1]} {noun}{ending}"
        return f"{noun}{ending} equal to {_tree_text(amount)}"

    if verb == "damage":
        return f"deal {words['target']} {so_much('damage')}"
    if verb in ("modify", "counter"):
        change = so_much(words["stat"]) if verb == "modify" else so_much(f"{effect['type']} counter", "s")
        return f"{words['target']} {'loses' if is_loss else 'gains'} {change}"
    if verb == "become":
        if type(effect["hero"]) is str and effect["hero"][:1].isupper():
            words["hero"] = effect["hero"]
        return f"{'your' if yours else 'the enemy'} hero becomes {words['hero']}"
    action = ("lose" if is_loss else "gain") if verb == "mana" else verb
    what = so_much("mana") if verb == "mana" else so_much(effect.get("card", "card"), "s")
    return f"{action} {what}" if yours else f"the opponent {action}s {what}"


def _control_text(verb: str, effect: dict[str, Json]) -> str:
    then = (
        _enclosed(effect["then"])
        if effect.get("else") or type(effect["then"]) is list
        else effect_text(effect["then"])
    )
    otherwise = f"; if not, {_enclosed(effect['else'])}" if effect.get("else") else ""
    theirs = fold(effect.get("by", "you")) == "opponent"
    label = f" (the {effect['as']})" if "as" in effect and effect["as"] not in _NAMES else ""
    if verb == "if":
        return f"if {expression_text(effect['condition'])}, {then}{otherwise}"
    if verb == "foreach":
        return f"for {selector_text(effect['in'])}{label} in turn, {then}"
    if verb == "may":
        return f"if {'the opponent agrees' if theirs else 'you wish'}, {then}{otherwise}"
    options = selector_text(effect["from"])
    if options.startswith("each "):
        options = ("an " if options[5] in "aeiou" else "a ") + options[5:]
    return f"{'the opponent chooses' if theirs else 'choose'} {options}{label}: {then}{otherwise}"


def selector_text(selector: Json) -> str:
    if type(selector) is str:
        return GROUPS[selector].every if selector in GROUPS else _NAMES.get(selector, f"the {selector}")
    text = selector_text(selector["from"])
    if selector.get("where") is not None:
        text += f" where {expression_text(selector['where'])}"
    for key, extreme in (("most", "highest"), ("least", "lowest")):
        if selector.get(key) is not None:
            measure = expression_text(selector[key]).removeprefix("its ")
            text = f"the {text.removeprefix('each ')} with the {extreme} {measure}"
    if selector.get("random") is not None:
        count = selector["random"]
        text = f"a random {text.removeprefix('each ')}" if count == 1 else f"{count} at random of {text}"
    return text


def expression_text(source: Json) -> str:
    return _tree_text(parse(source))


def _tree_text(tree: Tree, nested: bool = False) -> str:
    match tree:
        case ["value", value]:
            return str(value).lower() if type(value) is bool else str(value)
        case ["name", dotted]:
            return _name_text(dotted)
        case ["not", operand]:
            return f"not ({_tree_text(operand)})"
        case ["if", test, body, otherwise]:
            return f"({_tree_text(body)} if {_tree_text(test)}, else {_tree_text(otherwise)})"
        case ["call", "count", ["name", group], *condition]:
            where = "".join(f" where {_tree_text(test)}" for test in condition)
            return f"the count of {selector_text(group)}{where}"
        case ["call", "sum", ["name", group], term]:
            return f"the sum, over {selector_text(group)}, of {_tree_text(term, True)}"
        case ["call", function, *arguments]:
            extreme = "least" if function == "min" else "greatest"
            return f"the {extreme} of {' and '.join(map(_tree_text, arguments))}"
    text = f"{_tree_text(tree[1], True)} {_OPERATORS[tree[0]]} {_tree_text(tree[2], True)}"
    return f"({text})" if nested else text


def _name_text(dotted: str) -> str:
    if dotted in _FACTS:
        return _FACTS[dotted]
    group, _, stat = dotted.partition(".")
    holder = selector_text(group).replace("each ", "the first ", 1)
    if stat in _TRAITS:
        return f"{holder} is {_TRAITS[stat]}"
    noun = f"{stat.removeprefix('counters.')} counters" if stat.startswith("counters.") else stat
    return f"its {noun}" if group == "it" else f"{holder}'s {noun}"
