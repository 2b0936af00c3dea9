"""A bad recipe is refused before anything starts, with the line that is marked here."""

import pytest

import simlib
from tests.recipes.kit import batch

GOOD = """\
description = '''
[[run]]
hands = 3 is only talk
'''
[defaults]
game = "vodka"
[[run]]
command = "simulate"
hands = 10
players = 2
rules.pile = 3
[[run]]
"""


def refusal(folder, text):
    with pytest.raises(simlib.InputError) as caught:
        batch(folder, text)
    assert not (folder / "out").exists()
    line = text.count("\n", 0, text.index("#!")) + 1
    assert str(caught.value).startswith(f"{folder / 'recipe.toml'}, line {line}: ")
    return str(caught.value)


@pytest.mark.parametrize(
    ("command", "lines", "words"),
    [
        ("simulate", "hnads = 5 #!", "did you mean 'hands'"),
        ("simulate", "hands = 0 #!", "from 1 to 1e15"),
        ("simulate", "hands = 5|matches = 5 #!", "not both"),
        ("simulate", "hands = [5, 6] #!", "write sweep.hands"),
        ("simulate", "seed = -1 #!", "seed must be"),
        ("simulate", "workers = 2 #!", "give --workers"),
        ("simulate", "out = '../x' #!", "give --out"),
        ("simulate", "game = 'vodak' #!", "did you mean 'vodka'"),
        ("simulate", "rules = 'pile=3' #!", "must be a table"),
        ("simulate", "[run.rules]|bonus = 1|pyle = 3 #!", "did you mean 'pile'"),
        ("simulate", "sweep.players = [2, 99] #!", "with players=99: players in vodka"),
        ("simulate", "[run.sweep]|hands = [1]|rules.pile = [3, 13] #!", "1 to 12, not 13"),
        ("simulate", "sweep.strategy = ['greedy', 'gredy'] #!", "did you mean 'greedy'"),
        ("simulate", "sweep.playrs = [2] #!", "did you mean 'players'"),
        ("simulate", "sweep.players = [] #!", "one or more values"),
        ("simulate", "players = 2 #!|sweep.players = [2]", "both set and swept"),
        ("simulate", "strategy = 'greedy,greedy,greedy' #!", "3 strategies for 2"),
        ("simulate", "strategy = 'absent.py:f' #!", "cannot read"),
        ("simulate", "strategies = 'greedy'|strategy = 'greedy' #!", "given twice"),
        ("simulate", "holding = 'Ks Ks' #!", "repeated"),
        ("simulate", "cards = 'perhaps' #!", "false or true"),
        ("simulate", "metrics = ['tunrs'] #!", "did you mean 'turns'"),
        ("simulate", "position = 'deal.toml' #!", "deal.toml, line 4: this hand is over"),
        ("score", "cards = '3c 4x' #!", "4x"),
        ("score", "cards = '3c'|trump = 'h' #!", "does not apply to vodka"),
        ("odds", "holding = 'Ks'|dead = '1z' #!", "1z"),
        ("odds", "sweep.size = [10, 99] #!", "size in vodka"),
        ("odds", "crib = true #!", "has no crib"),
        ("compare", "second = 'random' #!|versus_rule.pile = 3", "two strategies, as in"),
        ("compare", "rules.pile = 3|versus_rule.pile = 30 #!", "1 to 12"),
        ("compare", "second = 'search:rollouts=0' #!", "rollouts must be"),
        ("compare", "second = 'random'|precision = 'fine' #!", "precision must be"),
        ("tournament", "strategies = ['greedy', 'greedy'] #!", "different strategies"),
        ("tune", "parameters = ['nonesuch'] #!", "nonesuch"),
        ("tune", "generations = 0 #!", "generations must be"),
        ("advise", "position = 'absent.toml' #!", "cannot read"),
        ("advise", "position = 'position.toml'|strategy = 'serch' #!", "unknown strategy"),
        ("advise", "position = 'position.toml'|effort = 'huge' #!", "effort must be"),
        ("advise", "position = 'position.toml'|show = true #!", "applies only"),
        ("replay", "position = 'position.toml' #!", "unknown key"),
        ("study", "name = 'hand-ods' #!", "did you mean 'hand-odds'"),
    ],
)
def test_a_bad_run(tmp_path, command, lines, words):
    text = f"{GOOD}command = '{command}'\n" + lines.replace("|", "\n")
    assert words in refusal(tmp_path, text)


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("titel = 'x' #!|[[run]]", "did you mean 'title'"),
        ("seed = 1 #!|[[run]]", "under [defaults]"),
        ("[[runs]] #!", "did you mean 'run'"),
        ("[run] #!|command = 'odds'", "under a line [[run]]"),
        ("[[run]] #!|game = 'vodka'", "needs a command"),
        ("[[run]]|comand = 'odds' #!", "did you mean 'command'"),
        ("[[run]]|command = 'ods' #!", "did you mean 'odds'"),
        ("[[run]] #!|command = 'odds'", "odds needs game"),
        ("[[run]] #!|command = 'replay'|run = 'absent'|n = 1", "no stored run"),
        ("[defaults]|gmae = 'vodka' #!|[[run]]|command = 'odds'", "did you mean 'game'"),
        ("[defaults]|players = 2 #!|[[run]]|command = 'odds'", "none of these runs takes"),
        ("[[run]]|command = 'odds'|[defaults]|game = 'gin' #!", "unknown game"),
        ("[defaults]|game = 'vodka'|rule.x = 1 #!|[[run]]|command = 'odds'|rules.pile = 1", "'x'"),
        (f"title = '{'x' * 201}' #!|[[run]]|command = 'odds'", "at most 200"),
        ("[[run]]|" * 500 + "[[run]] #!", "at most 500"),
        (
            f"[[run]]|command = 'odds'|sweep.seed = {[*range(999)]} #!|"
            + "|".join(f"sweep.rules.r{n} = {[*range(999)]}" for n in range(50)),
            "at most 10,000",
        ),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_shape(tmp_path, lines, words):
    assert words in refusal(tmp_path, lines.replace("|", "\n"))
