"""Whatever is typed is read rightly or refused, since the kernels behind check no bounds."""

import json
import re
import tomllib
from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import simlib
from simlib import InputError, rulebook
from simlib.commands import conform
from simlib.core import wide
from simlib.core.packs import STANDARD, TAROT, TRIPLE_TOPPER
from simlib.core.setup import read_rules
from simlib.engine.stepper import Stepper
from simlib.engine.view import imagine_state
from simlib.history.position import read_position
from simlib.history.position_setup import read_setup
from simlib.inputs.files import read_text
from simlib.inputs.numbers import count, whole_number
from simlib.inputs.toml import TomlDocument, read_document

PACKS = st.sampled_from([STANDARD, TRIPLE_TOPPER, TAROT])
ODD_NUMBERS = st.sampled_from([-1, 47, 52, 53, 125, 127, 128, 256, 999, 2**31, 2**63, -(2**63)])
SCALARS = st.one_of(st.booleans(), ODD_NUMBERS, st.integers(), st.floats(), st.text(max_size=8))
ANYTHING = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=6,
)


def strung(*pieces, most=12):
    """Text made of these pieces, which is far nearer to being right than random text is."""
    return st.lists(st.sampled_from(pieces), max_size=most).map("".join)


@given(PACKS, st.data())
def test_cards_read_back_however_they_are_spelt(pack, data):
    cards = data.draw(st.lists(st.sampled_from(pack.cards), unique=True, max_size=12))
    spellings = [data.draw(st.sampled_from(sorted(pack.spellings(card)))) for card in cards]
    words = [data.draw(st.sampled_from([word, word.upper()])) for word in spellings]
    gap = data.draw(st.sampled_from([" ", ",", " , ", "\t", "\xa0"]))
    assert pack.read(gap.join(words)) == pack.read(words) == pack.read(pack.write(cards)) == cards
    try:
        assert pack.read("".join(words)) == cards
    except InputError as error:
        assert "two ways" in str(error)


@given(PACKS, strung(*"a2310tjqk?cdhsrb♥ ,-\ufe0f\u212a", "cu", "sw", "10", "red") | ANYTHING)
def test_anything_else_is_cards_of_the_pack_or_is_refused(whole, written):
    pack = whole.only(whole.cards[::2], "every other card")
    with suppress(InputError):
        cards = pack.read(written)
        assert set(cards) <= set(pack.cards) and len(set(cards)) == len(cards)


@given(st.integers(1, 10**15))
def test_a_count_reads_back_however_it_is_written(n):
    thousands, millions = f"{n // 1000}.{n % 1000:03}", f"{n // 10**6}.{n % 10**6:06}"
    for written in (n, float(n), f" {n} ", f"{n:,}", f"{n:_}", f"{thousands}k", f"{millions} M"):
        assert count("hands", written) == n
    assert count("hands", f"{thousands}e3") == n


@given(strung(*"0019.,_e+-kmb ٣") | ANYTHING)
@example("1.00000000000000000000000000000001")
@example("0.99999999999999999999999999999999")
def test_anything_else_is_a_whole_number_in_range_or_is_refused(written):
    with suppress(InputError):
        number = whole_number("seat", written, -5, 5000)
        assert type(number) is int and -5 <= number <= 5000
        text = str(written).strip().lower().replace(",", "")
        scale = {"k": 10**3, "m": 10**6, "b": 10**9}.get(text[-1], 1)
        assert Fraction(text.rstrip("kmb ")) * scale == number


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("files") / "any.toml"


KEYS = st.text("abkm_", min_size=1, max_size=4)
LOOKS_LOOSE = strung("True", "1M", "= 1,000", "“", "”", '"', "'", "\\", "#", "[[X]]", "\xa0x", "é♠")
VALUES = st.recursive(
    st.booleans() | st.integers(-(10**9), 10**9) | LOOKS_LOOSE.map(str.strip),
    lambda inner: st.lists(inner, max_size=3),
    max_leaves=6,
)
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-be"]


@given(st.dictionaries(KEYS, VALUES), LOOKS_LOOSE, st.sampled_from(ENCODINGS))
def test_strict_toml_means_what_it_says(path, entries, comment, encoding):
    lines = [
        f"{key} = {json.dumps(entries[key], ensure_ascii=False)} # {comment}" for key in entries
    ]
    path.write_bytes("\n".join(lines).encode(encoding))
    document = TomlDocument.read(path)
    assert document.entries == entries
    assert [document.line_of(key) for key in entries] == list(range(1, len(entries) + 1))


@given(strung(*"a1.,=[]{}\"'#\\\n “”", " = ", "a = ", '"""', "True", "1M", most=30) | st.binary())
def test_any_file_is_a_table_or_is_refused_by_name(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    try:
        assert isinstance(TomlDocument.read(path).entries, dict)
    except InputError as error:
        assert path.name in str(error)


@given(st.text("a1 =\n#éüÃ©×“”–€\xa0♠♥日本🃏"))
def test_utf_8_is_never_taken_for_anything_else(path, text):
    path.write_bytes(text.encode())
    assert read_text(path) == text


@given(strung("a = 1\n", "Café ", "“x”", "Zoë ", "£5", "it’s", "ÉTÉ "))
def test_windows_text_reads_back(path, text):
    path.write_bytes(text.encode("cp1252"))
    assert read_text(path) == text


def written_values(game):
    """What might stand under any key of a position."""
    pack = game.pack(read_rules(game))
    cards = st.lists(st.sampled_from(pack.cards), max_size=4).map(pack.write)
    many = st.integers(0, len(pack.cards)).map(lambda n: pack.write(pack.cards[:n]))
    quoted = re.findall(r'[`"]([\w ?-]+)[`"]', " ".join(game.advice.position.KEYS.values()))
    simple = st.integers(0, 12) | cards | st.sampled_from(["", *quoted])
    by_seat = st.lists(st.integers(0, 12), max_size=4) | st.lists(cards, max_size=4)
    return st.one_of(simple, by_seat, st.lists(simple, max_size=4), many, ANYTHING)


def slip(draw, value, others):
    """`value` with a small mistake in it."""
    if isinstance(value, list) and value and draw(st.booleans()):
        place = draw(st.integers(0, len(value) - 1))
        return [*value[:place], slip(draw, value[place], others), *value[place + 1 :]]
    if isinstance(value, list):
        return draw(st.permutations(value) | st.just(value[1:]) | st.just([*value, draw(others)]))
    if isinstance(value, str):
        return " ".join(map(str, slip(draw, value.split(), others)))
    return value + draw(st.integers(-4, 4)) if isinstance(value, int) else draw(others)


def opening(setup, seed):
    """The first player's view of a fresh deal, as far as `hand` and the face-up cards give it."""
    table = Stepper(setup, seed=seed)
    table.deal()
    hand, up = setup.game.play.held(table.state, table.turn), table.state.public.face_up
    return {
        "players": setup.players,
        "rules": setup.settings,
        "seat": table.turn,
        "hand": setup.pack.write(wide.members(hand)),
        setup.game.advice.position.UP: setup.pack.write(wide.members(up)),
    }


def positions(game):
    """The game's example or an opening, under any rules, with a few things changed."""
    sample = tomllib.loads(game.page.with_name("position.toml").read_text(encoding="utf-8"))
    keys = st.sampled_from([*game.advice.position.KEYS, "seat", "turn", "dealer", "players"])
    tables, values = st.sampled_from(conform.setups(game)), written_values(game)
    starts = st.one_of(
        st.just(sample),
        tables.map(lambda setup: {**sample, "rules": setup.settings}),
        st.builds(opening, tables, st.integers(0, 99)),
    )

    @st.composite
    def changed(draw):
        entries = dict(draw(starts))
        for key in draw(st.lists(keys, min_size=1, max_size=2)):
            how = draw(st.sampled_from(["slip", "slip", "leave out", "replace"]))
            if how == "leave out":
                entries.pop(key, None)
            elif how == "slip" and key in entries:
                entries[key] = slip(draw, entries[key], values)
            else:
                entries[key] = draw(values)
        return entries

    return changed()


def out_of_reach(game, public):
    """How many cards a position leaves out on purpose: at Fizzbin, forgotten ones in the piles."""
    if game.name != "fizzbin":
        return 0
    placed = public.hand_size.sum() + public.pile_size.sum() + (public.loose >= 0)
    return 52 - placed - public.stack_size


def play_out(setup, view):
    """With each of the game's strategies, on a deal that must hold the whole pack throughout."""
    deals = (imagine_state(setup.game, view, key) for key in range(200))
    places = setup.game.narration.places
    for mind in conform.minds_of(setup.game):
        table = Stepper(setup, [mind] * setup.players)
        table.state = next(state for state in deals if state is not None)
        assert table.state.public.tobytes() == view.public.tobytes()
        cards = sorted(set(places(table.state)) & set(setup.pack.cards))
        assert len(cards) == len(setup.pack.cards) - out_of_reach(setup.game, view.public)
        for _ in range(60 * int(setup.rules.max_turns)):
            assert sorted(places(table.state)) == cards
            if table.over:
                break
            table.play(table.choose())
        assert table.over


def test_a_number_where_cards_belong_is_refused():
    with pytest.raises(InputError, match="played must be cards, not 11"):
        simlib.advise(position={"game": "scribblage", "hand": "Ah 7d 8d 10c", "played": 11})


@pytest.mark.parametrize("name", rulebook.GAMES)
def test_a_position_is_refused_or_can_be_played_out(name):
    accepted = []

    @settings(max_examples=2 * settings().max_examples)
    @given(positions(rulebook.find(name)))
    def check(entries):
        try:
            document = read_document(entries)
            setup = read_setup(document, name, None, None)
            view = read_position(setup, document)
        except InputError:
            return
        play_out(setup, view)
        accepted.append(entries)

    check()
    assert len(accepted) >= 10
