"""What the page may choose from. It can name nothing else, and so no file and no code."""

import re
from collections.abc import Mapping
from random import Random

from markdown_it import MarkdownIt

from simlib.core.game import Game
from simlib.core.packs import STANDARD, TAROT, TRIPLE_TOPPER
from simlib.core.setup import Setup, changed_rules
from simlib.history.record_format import HANDS_PLAYED, score_keys
from simlib.learning.network.weights_file import MASTER, has_learnt
from simlib.parallel.progress import say
from simlib.rulebook.parts import PartError, reminder_lines, reminders_of
from simlib.strategies.spec import default_strategy
from simlib.web.seat_replay import Json

_PACKS = {STANDARD.names: "standard", TRIPLE_TOPPER.names: "topper", TAROT.names: "tarot"}
_LEVELS = {"greedy": "Beginner", "expert": "Expert", MASTER: "Master"}


def opponents(game: Game) -> dict[str, str]:
    """Each strategy with what the page calls it, the weakest first."""
    names = list(game.strategies) or ["random"]
    strongest = "search:rollouts=2000"
    if has_learnt(game):
        names, strongest = [*names, MASTER], f"search:policy={MASTER}"
    return {name: _LEVELS.get(name, name.capitalize()) for name in names} | {strongest: "Strongest"}


def pack_of(setup: Setup) -> Json:
    return {"kind": _PACKS.get(setup.pack.names, "plain"), "names": setup.pack.names}


def match_score_keys(game: Game) -> list[str]:
    """The keys under which a real table's match score is given."""
    known = game.advice.position.KEYS if game.advice else ()
    return [key for key in [*score_keys(game).values(), HANDS_PLAYED] if key in known]


def _suggestion(game: Game) -> Json | None:
    """House rules to offer, with the reason."""
    try:
        found = reminders_of(game)
    except PartError as error:
        say(f"{error}. The page does without them")
        return None
    rules = dict(found.suggested_rules)
    return {"reason": found.why_suggested, "rules": rules} if rules else None


def _reminders(setup: Setup) -> list[tuple[str, str]]:
    try:
        return [(term, text.replace("`", "")) for term, text in reminder_lines(setup)]
    except PartError as error:
        say(f"{error}. The page does without them")
        return []


def describe_game(game: Game) -> Json:
    pack = Setup.of(game).pack
    options = [
        {
            "name": name,
            "doc": option.doc,
            "usual": str(option.decode(option.default)).lower(),
            "choices": [str(one).lower() for one in option.named],
            "low": option.low,
            "high": option.high,
        }
        for name, option in game.layout.rules.options().items()
    ]
    return {
        "name": game.name,
        "title": game.title,
        "summary": game.summary,
        "pack": pack_of(Setup.of(game)),
        "sample": [
            pack.names[card]
            for card in Random(game.title).sample(pack.cards, min(len(pack.cards), 3))
        ],
        "players": list(game.players),
        "usual_players": game.default_players,
        "options": options,
        "opponents": list(opponents(game).items()),
        "usual_opponent": default_strategy(game),
        "has_dealer": game.commentary.has_dealer,
        "has_coach": game.advice is not None,
        "suggestion": _suggestion(game),
        "scores": match_score_keys(game),
    }


def rules_page(setup: Setup) -> Json:
    """The game's rules, with raw HTML, links and images off so that an author's text stays text."""
    game = setup.game
    options = setup.game.layout.rules.options()
    try:
        text = game.read_page().partition("\n## Rulings")[0]
    except OSError:
        text = "This game has no page of rules."
    text = re.sub(r"^```.*?^```", "", text, flags=re.MULTILINE | re.DOTALL)
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    changed: Mapping[str, object] = changed_rules(game, setup.settings)
    return {
        "html": parser.disable(["link", "image", "autolink"]).render(text),
        "reference": _reminders(setup),
        "house_rules": [(f"{k}={str(v).lower()}", options[k].doc) for k, v in changed.items()],
    }
