"""`explorer`: pick a game, cards and rules in a notebook, and see score, odds and advice."""

from collections.abc import Callable
from html import escape
from typing import Any

from simlib import rulebook
from simlib.commands.advise import advise
from simlib.commands.odds import odds
from simlib.commands.score import score
from simlib.core import wide
from simlib.core.options import Option
from simlib.core.setup import Setup
from simlib.engine.stepper import Stepper
from simlib.inputs.errors import InputError
from simlib.results.result import Result
from simlib.rulebook.editions import GameRef

_SEED = 1
_TRIES = 20
_WIDE = {"style": {"description_width": "8em"}, "layout": {"width": "40em", "max_width": "100%"}}


def _panel(title: str, answer: Callable[[], Result]) -> str:
    try:
        body = answer()._repr_html_()
    except InputError as error:
        body = f"<p><i>{escape(str(error))}</i></p>"
    return f"<h4>{title}</h4>{body}"


class _Explorer:
    def __init__(self, widgets: Any, game: GameRef) -> None:
        self.widgets, self.deals = widgets, 0
        games = [(name, game if name == str(game) else name) for name in rulebook.names()]
        self.game = widgets.Dropdown(options=games, value=game, description="Game", **_WIDE)
        self.cards = widgets.Text(description="Your cards", **_WIDE)
        self.up = widgets.Text(description="Face up", **_WIDE)
        self.dealer = widgets.Checkbox(description="You dealt")
        self.rules = widgets.VBox()
        self.answers = widgets.HTML()
        deal = widgets.Button(description="Deal")
        ask = widgets.Button(description="Work it out", button_style="primary")
        self.game.observe(lambda change: self.choose_game(), "value")
        deal.on_click(lambda button: self.deal())
        ask.on_click(lambda button: self.answer())
        house = widgets.Accordion([self.rules], titles=["House rules"])
        inputs = [self.game, self.cards, self.up, self.dealer, house, widgets.HBox([deal, ask])]
        self.box = widgets.VBox([*inputs, self.answers])
        self.choose_game()

    def _control(self, name: str, option: Option) -> Any:
        shared = {
            "description": name,
            "value": option.decode(option.default),
            "tooltip": option.doc,
        }
        if option.named:
            return self.widgets.Dropdown(options=option.named, **shared, **_WIDE)
        return self.widgets.BoundedIntText(min=option.low, max=option.high, **shared, **_WIDE)

    @property
    def settings(self) -> dict[str, Any]:
        return {control.description: control.value for control in self.rules.children}

    def choose_game(self) -> None:
        options = rulebook.find(self.game.value).layout.rules.options()
        self.rules.children = [self._control(name, option) for name, option in options.items()]
        self.deal()

    def deal(self) -> None:
        """Fill in seat 0's cards in a deal that he opens, and those turned up or else shown."""
        try:
            setup = Setup.of(rulebook.find(self.game.value), self.settings)
        except InputError as error:
            self.answers.value = f"<p><i>{escape(str(error))}</i></p>"
            return
        for _ in range(_TRIES):
            self.deals += 1
            stepper = Stepper(setup, seed=self.deals)
            stepper.deal()
            if stepper.turn == 0:
                break
        sizes = setup.game.hand_sizes(setup.rules, setup.players)
        shown = wide.members(stepper.state.public.face_up)
        self.cards.value = setup.pack.write(sorted(stepper.drawn[: sizes[0]]))
        places = [place for size in sizes for place in range(size)]
        dealt = sorted(zip(places, stepper.drawn, strict=False), key=lambda pair: pair[0])
        turned = stepper.drawn[sum(sizes) :] or [card for _, card in dealt]
        self.up.value = setup.pack.write(card for card in turned if card in shown)
        self.dealer.value, self.answers.value = False, ""

    def answer(self) -> None:
        game = self.game.value
        cards = self.cards.value
        up = self.up.value.strip() or None
        rules, shows = self.settings, rulebook.find(game).odds.shows
        self.answers.value = "<p>Working. A game's first answer takes a while to compile.</p>"
        moment = {"holding": cards, "up": up, "dealer": self.dealer.value, "seed": _SEED}
        panels = [
            _panel("Score", lambda: score(game, cards, up=up if shows else None, rules=rules)),
            _panel("Odds", lambda: odds(game, rules=rules, seed=_SEED)),
            _panel("Advice", lambda: advise(game, rules=rules, effort="quick", **moment)),
        ]
        self.answers.value = "".join(panels)


def explorer(game: str | None = None) -> Any:
    """A widget for a notebook. It needs the `notebooks` extra."""
    try:
        import ipywidgets
    except ImportError:
        raise InputError("the explorer needs ipywidgets: pip install ipywidgets") from None
    first = rulebook.find(game or rulebook.names()[0])
    return _Explorer(ipywidgets, rulebook.reference_to(first)).box
