"""Every command's arguments. The command line and the recipe reader are both built from these.

To add an argument, add it to the function and here. A test checks that the two agree.
"""

from simlib import rulebook
from simlib.commands.arguments import (
    DEALER,
    EFFORT,
    GAME,
    HANDS,
    INFER,
    MATCHES,
    OPTIONAL_GAME,
    OUT,
    PLAYERS,
    POSITION,
    RULES,
    SCHEDULER,
    SEAT,
    SEED,
    STRATEGIES,
    UP,
    WORKERS,
    Argument,
    Command,
    Shape,
    option,
    positional,
    required,
    switch,
)
from simlib.rulebook.keywords import Takes

_PLAYED = [PLAYERS, RULES, SEED, WORKERS]
_STORED = [*_PLAYED, OUT, SCHEDULER]


def _score_keywords() -> list[Argument]:
    shapes = {Takes.NOTHING: Shape.SWITCH, Takes.CARDS: Shape.LIST, Takes.HANDS: Shape.HANDS}
    return [
        option(one.name, one.takes.value, one.doc, shapes.get(one.takes, Shape.VALUE))
        for one in rulebook.score_keywords().values()
    ]


_IN_ORDER_OF_HELP = [
    Command(
        "games",
        "List the games, their player counts and strategies.",
        arguments=[],
        examples=["games"],
    ),
    Command(
        "rules",
        "Say how a game is played: options, defaults and rulings.",
        arguments=[GAME, RULES],
        examples=["rules vodka"],
    ),
    Command(
        "score",
        "Value a hand, meld, trick or finished deal, item by item.",
        arguments=[
            GAME,
            positional("cards", "[CARDS]", "The cards to value.", Shape.LIST),
            *_score_keywords(),
            RULES,
        ],
        examples=[
            'score scribblage "7c 7d Jh" --up "7h 4s"',
            'score fizzbin "Ks 2h 7c 7d" --against "Jc Js 4d"',
            "score avinas --points 58 --sevens 2",
        ],
        in_recipes=True,
        has_game_keywords=True,
    ),
    Command(
        "play",
        "Learn and play the games in your browser, with a coach.",
        arguments=[
            positional("game", "[GAME]", "The game to offer first, or its file or folder."),
            RULES,
            PLAYERS,
            option("port", "N", "The port to listen on; 0 takes a free one."),
            option("browser", "", "Only print the address.", Shape.SWITCH_ON, flag="--no-browser"),
            SEED,
        ],
        examples=["play", "play vodka --rule whole_pile=never"],
        has_result=False,
    ),
    Command(
        "odds",
        "Give the chances of a hand as dealt, exactly where possible.",
        arguments=[
            GAME,
            option(
                "event",
                "EVENT",
                "Give the chance of this: counts of cards, outcomes, and, or, not.",
                Shape.CONDITION,
            ),
            option("given", "EVENT", "Count only the hands in which this holds.", Shape.CONDITION),
            option("size", "N", "Cards in the hand, the holding included."),
            option("holding", "CARDS", "Cards that the hand includes.", Shape.LIST),
            option("dead", "CARDS", "Cards that are out of the pack.", Shape.LIST),
            switch("crib", "Score it as the crib or scribble."),
            option("hands", "COUNT", "Sample so many hands, instead of counting."),
            RULES,
            SEED,
            WORKERS,
            SCHEDULER,
        ],
        examples=[
            'odds fizzbin --size 7 --holding "Ks 2h" --dead 7c',
            "odds vodka --hands 1e8",
            'odds vodka --event "count(7) >= 2 and count(J) >= 1"',
            'odds fizzbin --event "royal or full" --given "count(hearts) == 0"',
        ],
        in_recipes=True,
    ),
    Command(
        "advise",
        "Rank every move in a position.",
        arguments=[
            OPTIONAL_GAME,
            option("holding", "CARDS", "Your cards.", Shape.LIST),
            UP,
            SEAT,
            DEALER,
            POSITION,
            switch("show", "Rank by the exact value of the show alone."),
            option("aim", "AIM", "In a match: win (the default), or match-score."),
            INFER,
            option(
                "strategy", "NAME", "How all have played and will; by default anybody, then expert."
            ),
            EFFORT,
            *_PLAYED,
        ],
        examples=[
            'advise scribblage --holding "7c 7d Jh 4s" --dealer',
            'advise scribblage --holding "7c 4d Jh" --up 4s',
        ],
        in_recipes=True,
    ),
    Command(
        "simulate",
        "Play many hands or matches, and estimate every recorded fact.",
        arguments=[
            OPTIONAL_GAME,
            HANDS,
            MATCHES,
            STRATEGIES,
            PLAYERS,
            RULES,
            option("holding", "CARDS", "Cards that one seat is always dealt.", Shape.LIST),
            UP,
            SEAT,
            DEALER,
            POSITION,
            INFER,
            switch("cards", "Keep the cards in the rows."),
            switch("moves", "Keep a row for every move, with --out."),
            SEED,
            WORKERS,
            OUT,
            SCHEDULER,
        ],
        examples=[
            "simulate vodka --hands 1e4 --strategy greedy,random",
            "simulate avinas --matches 1000",
        ],
        in_recipes=True,
    ),
    Command(
        "what_if",
        "Play every move out at some decisions, on the same deals.",
        arguments=[
            GAME,
            option("phase", "NAME", "The kind of decision; by default, every kind."),
            option("seat", "N", "Whose decision, from 0 on the dealer's left."),
            option("measure", "NAME", "value (the default), win, or a recorded fact."),
            switch("first_moves", "Try single moves, and let the strategy go on from each."),
            HANDS,
            STRATEGIES,
            *_PLAYED,
        ],
        examples=[
            "what-if avinas --phase lead --hands 1e4",
            "what-if vodka --phase take --first-moves",
        ],
        in_recipes=True,
    ),
    Command(
        "replay",
        "Go through one hand or match, move by move.",
        arguments=[
            positional("run", "[DIR]", "A run that simulate --out stored."),
            positional("n", "[N]", "The number of one of its hands or matches."),
            option("position", "FILE", "A hand's record, in TOML.", Shape.DOCUMENT),
            option("game", "PATH", "The game's file or folder, if it is your own."),
            option("player", "N", "Tell it as this player saw it."),
            INFER,
            STRATEGIES,
            EFFORT,
            RULES,
            SEED,
            WORKERS,
        ],
        examples=["replay runs/vodka 1234", "replay --position deal.toml"],
        in_recipes=True,
    ),
    Command(
        "compare",
        "Compare two strategies, rules or games on the same deals.",
        arguments=[
            GAME,
            positional("first", "FIRST", "The strategy that takes one side."),
            positional("second", "[SECOND]", "The one that takes all the others."),
            HANDS,
            MATCHES,
            option("versus_rule", "KEY=VALUE", "Compare with this rule. Repeatable.", Shape.RULES),
            option("versus_game", "GAME", "Compare with this game, such as a fork."),
            switch("until_decided", "Stop once one is better; the count is a ceiling."),
            option("precision", "X", "Stop once the interval is within ±X."),
            *_STORED,
        ],
        examples=[
            "compare scribblage expert greedy --until-decided",
            "compare scribblage expert --versus-rule call=none",
        ],
        in_recipes=True,
    ),
    Command(
        "tournament",
        "Play all against all, and rate them.",
        arguments=[
            GAME,
            positional("strategies", "[STRATEGY]...", "By default, the game's own.", Shape.LIST),
            STRATEGIES,
            HANDS,
            MATCHES,
            *_STORED,
        ],
        examples=["tournament avinas --strategy random,greedy,expert"],
        in_recipes=True,
    ),
    Command(
        "tune",
        "Search for a strategy's best parameters.",
        arguments=[
            GAME,
            positional("strategy", "[STRATEGY]", "By default, expert."),
            option("against", "NAME", "The opponent; by default the untuned one."),
            option(
                "parameters",
                "NAME[=LOW:HIGH]",
                "Search only these. Repeatable.",
                Shape.LIST_OR_TABLE,
                flag="--parameter",
            ),
            option("generations", "N", "Rounds of the search; by default 20."),
            HANDS,
            MATCHES,
            *_STORED,
        ],
        examples=["tune fizzbin expert --generations 3 --hands 200"],
        in_recipes=True,
    ),
    Command(
        "train",
        "Train a strategy that is strong and fast, under any rules.",
        arguments=[
            GAME,
            option("out", "FILE", "Where the weights go; by default GAME.npz."),
            option("against", "NAME", "Learn to beat this one strategy."),
            option("hands", "COUNT", "How many hands to learn from."),
            option("minutes", "N", "Or about how long to take; by default 10."),
            *_PLAYED,
        ],
        examples=[
            "train avinas --out mine.npz",
            "train vodka --against greedy --minutes 2 --out reply.npz",
        ],
        in_recipes=True,
    ),
    Command(
        "balance",
        "Search for rules that are fair, reward skill and do not drag.",
        arguments=[
            GAME,
            option(
                "vary",
                "OPTION[=VALUES]",
                "An option to change, with its values as A,B or LOW:HIGH. "
                "Repeatable; by default, all.",
                Shape.LIST_OR_TABLE,
            ),
            option("max_changes", "N", "How many options may change at once; by default 2."),
            option("minutes", "LOW:HIGH", "How long a match should last."),
            option(
                "bounds",
                "MEASURE=LOW:HIGH",
                "A limit on seat_edge, hand_edge, skill, decisions, minutes, comebacks, "
                "lead_changes, choices, unfinished or tied, like skill=70%:. Repeatable.",
                Shape.LIST_OR_TABLE,
                flag="--bound",
            ),
            option(
                "weights",
                "MEASURE=N",
                "How much a measure counts, or `changes`. Repeatable.",
                Shape.LIST_OR_TABLE,
                flag="--weight",
            ),
            option("pace", "N", "Seconds that a decision takes; by default 4."),
            option("strategy", "NAME", "Who fills the table; by default expert."),
            option("against", "NAME", "The weaker player, for skill; by default greedy."),
            EFFORT,
            *_STORED,
        ],
        examples=[
            "balance vodka --vary pile --vary target=101,200",
            "balance vodkapolis --players 4 --minutes 5:30",
        ],
        in_recipes=True,
    ),
    Command(
        "fork",
        "Write a game out as your own, to edit. Its folder is code that simlib will run.",
        arguments=[
            required("game", "GAME", "One of simlib's own games."),
            required("folder", "FOLDER", "A new folder. The game takes its name."),
        ],
        examples=["fork vodka my_vodka"],
    ),
    Command(
        "conform",
        "Test that a game of your own is sound, and shows no seat a hidden card.",
        arguments=[GAME],
        examples=["conform ./my_vodka"],
    ),
    Command(
        "batch",
        "Do the runs of a recipe, and write their table and report.",
        arguments=[
            required("recipe", "FILE", "A recipe, in TOML."),
            option("out", "DIR", "Keep the runs and the report here, or resume them."),
            switch("dry_run", "List the runs, with time and disk."),
            option("scale", "X", "Multiply every count, as by 0.001 for a trial."),
            SEED,
            WORKERS,
            SCHEDULER,
        ],
        examples=[
            "batch analyses/royal-fizzbin.toml --out runs/royal",
            "batch analyses/ladder-vodka.toml --dry-run",
        ],
    ),
    Command(
        "study",
        "Answer one question from a report.",
        arguments=[
            GAME,
            positional(
                "name",
                "[NAME]",
                "The study, or your own as my_study.py:question; without it, the list.",
            ),
            EFFORT,
            STRATEGIES,
            *_PLAYED,
        ],
        examples=["study scribblage", "study scribblage call-value --effort quick"],
        in_recipes=True,
    ),
    Command(
        "report",
        "Write the strategy reports, as HTML and PDF.",
        arguments=[
            positional("games", "[GAME]...", "By default, all six.", Shape.VARARGS),
            option("out", "DIR", "Where to write; by default reports."),
            option(
                "studies",
                "FILE:FUNCTION",
                "Add a study of your own, such as my_study.py:question. Repeatable.",
                Shape.LIST,
                flag="--study",
            ),
            EFFORT,
            *_PLAYED,
        ],
        examples=["report winnow --effort quick --out my-reports"],
    ),
]
COMMANDS = {command.name: command for command in _IN_ORDER_OF_HELP}
