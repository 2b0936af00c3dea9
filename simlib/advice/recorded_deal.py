"""A deal from a real table: every card as it came, and every move."""

import re
from collections.abc import Iterator

from simlib.core.packs import Pack
from simlib.core.records import clone
from simlib.core.setup import Setup
from simlib.core.sheet import Sheet
from simlib.engine.stepper import Stepper
from simlib.inputs.errors import InputError, either
from simlib.inputs.toml import TomlDocument

KEYS = {
    "hands": "The cards dealt to each seat, from the dealer's left, each in the order dealt",
    "cards": "Every later card that came by chance, in order: first any that were turned up",
    "moves": "Every move in order, as `advise` writes them. Forced moves may be left out",
}


def _words(text: object, pack: Pack) -> list[str]:
    """The words of a move, with each card in its usual spelling."""
    words = []
    for word in re.findall(r"[^\s,;]+", str(text)):
        try:
            words += [pack.names[card] for card in pack.read(word, repeats=True)]
        except InputError:
            words.append(word.lower())
    return words


class RecordedDeal:
    def __init__(self, setup: Setup, document: TomlDocument) -> None:
        document.allow(["game", "players", "rules", *KEYS])
        self.sheet = sheet = Sheet(document, KEYS, "", setup.pack, setup.players, 0, 0)
        sizes = setup.game.hand_sizes(setup.rules, setup.players)
        sheet.need("moves")
        if any(sizes):
            sheet.need("hands")
        self.stack: list[int] = []
        for seat, hand in enumerate(sheet.groups("hands", setup.players)):
            if len(hand) != sizes[seat]:
                raise sheet.refuse(
                    "hands", f"seat {seat} is dealt {sizes[seat]} cards, not {len(hand)}"
                )
            self.stack += hand
        self.stack += sheet.cards("cards", place=False)  # a reshuffled card can come again
        self.stepper = Stepper(setup)
        self.stepper.deal(self.stack)
        self._check_cards("the deal")

    def _check_cards(self, moment: str) -> None:
        drawn, names = self.stepper.drawn, self.sheet.pack.names
        for came, written in zip(drawn, self.stack, strict=False):
            if came != written:
                raise self.sheet.refuse(
                    "cards", f"{names[written]} is not there to come at {moment}"
                )
        if (short := len(drawn) - len(self.stack)) > 0:
            raise self.sheet.refuse(
                "cards", f"{moment} needs {short} more in cards. {KEYS['cards']}"
            )

    def _match(self, words: list[str], verb: list[str]) -> tuple[int, list[str], int] | None:
        """The move that `words` begin with, its name, and how many words it takes up."""
        names = {
            move: _words(self.stepper.name(move), self.sheet.pack) for move in self.stepper.legal()
        }
        found = [(len(name), move) for move, name in names.items() if words[: len(name)] == name]
        # A card alone goes on with the verb before it, or stands for the one move that names it.
        alone = [move for move, name in names.items() if name == [*verb, words[0]]]
        if not alone and words[0] in self.sheet.pack.names:
            alone = [move for move, name in names.items() if name[-1] == words[0]]
        if not found and len(alone) != 1:
            return None
        length, move = max(found) if found else (1, alone[0])
        return move, names[move], length

    def moves(self) -> Iterator[int]:
        """Each move, for the caller to make at `.stepper`. The record may stop before the end."""
        stepper = self.stepper
        for number, written in enumerate(self.sheet.items("moves"), 1):
            words, moment = _words(written, self.sheet.pack), f"move {number}, {written!r},"
            verb: list[str] = []
            while words:
                if stepper.over:
                    raise self.sheet.refuse("moves", f"{moment} comes after the end of the hand")
                legal = stepper.legal()
                if match := self._match(words, verb):
                    verb, words = match[1][:-1], words[match[2] :]
                elif len(legal) > 1:
                    choices = either(map(stepper.name, legal))
                    reason = f"{moment} cannot be made: seat {stepper.turn} can {choices}"
                    raise self.sheet.refuse("moves", reason)
                yield match[0] if match else legal[0]
                self._check_cards(moment.rstrip(","))
        while not stepper.over and len(legal := stepper.legal()) == 1 and not self._draws(legal[0]):
            yield legal[0]

    def all_moves(self) -> list[int]:
        """Play the whole record, which refuses a bad one."""
        made = []
        for move in self.moves():
            self.stepper.play(move)
            made.append(move)
        return made

    def _draws(self, move: int) -> bool:
        """Whether `move` would need a card that the record does not have."""
        state = clone(self.stepper.state)
        self.stepper.game.play.play(state, move)
        return bool(state.hidden.chance.drawn > len(self.stack))
