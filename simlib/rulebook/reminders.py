"""The few lines that a player wants beside him, for the crib sheet and the browser's table.

A fork has none, since its rules may be anything.
"""

from typing import Any

from simlib.core.setup import Setup

Lines = list[tuple[str, str]]  # a term, and what there is to remember

IN_TWO_SENTENCES = {
    "vodka": "You draw and discard until your hand holds no run, no set and no flush, which is a "
    "Vodka. The first to have one scores for every card that still spoils the others' hands.",
    "scribblage": "As at cribbage, you give a card to the dealer's extra hand, the scribble, peg "
    "points in the play, and then score, or show, your hand with the up card. If you hold that "
    "card's rank you may call, which turns up another for everybody.",
    "fizzbin": "You draw and discard, keeping lucky cards and collecting pairs of sevens, aces and "
    "jacks. Once the stack is gone anybody may end the hand, and you win a point from each hand "
    "that you beat.",
    "avinas": "Two partnerships play for tricks, and the declarers need 61 of the 120 card points, "
    "or every trick if they knock. The losers take rams if the deal showed a seven, and otherwise "
    "pips: pips end the match, and then the side with rams loses.",
    "vodkapolis": "You draw or take from a chain of discards, and lay melds of cards that match in "
    "two of number, colour and suit. Cards laid earn points, and those still in your hand when "
    "somebody goes out cost them.",
    "winnow": "Two take turns to name cards from an open tarot pack, seven each. After each "
    "play your last three cards score if they add up to 27, share a suit, or outweigh your "
    "opponent's.",
}


def luck(rules: Any) -> tuple[str, str]:
    """Fizzbin's lucky ranks, and its unlucky ones."""
    day, night = "kings and twos", "queens and fours"
    return (night, day) if rules.night else (day, night)


def _vodka(rules: Any) -> Lines:
    aces = "Aces are low or high." if rules.aces_high else "Aces are low."
    return [
        ("The aim", "End your turn with a Vodka: no run, no set and no flush."),
        ("A run", f"{rules.run_length} or more ranks in a row, in any suits. {aces}"),
        ("A set", "3 or more cards of one rank."),
        ("A flush", f"{rules.flush_size} or more cards of one suit."),
        ("A turn", "Take one or two cards, and discard as many. After the whole pile, one fewer."),
        ("Scoring", f"A Vodka scores {rules.bonus}, plus what the others pay. Ace 1, courts 10."),
        ("The match", f"The first to {rules.target} wins."),
    ]


def _pegging(rules: Any) -> Lines:
    courts = "J, Q and K are 10" if rules.courts else "J is 11, Q 12 and K 13"
    lines = [("Card values", f"An ace is 1, and {courts}.")]
    if rules.fifteens:
        lines += [
            (
                "In the play",
                "15, 31 or a pair pegs 2, three alike 6, four 12, a run 1 a card, the last card 1.",
            ),
            (
                "In the show",
                "Each 15: 2. Each pair: 2. Runs: 1 a card. Flush: 4, or 5 with the starter.",
            ),
            ("Jacks", "One of the starter's suit scores 1. A jack as starter gives the dealer 2."),
        ]
    else:
        lines += [
            ("A run", "Three or more ranks that climb by two, like 2 4 6. It scores 1 a card."),
            ("Sevens", "A total of 7 scores 1, 14 scores 2, 21 scores 3, and so on."),
            ("Pairs", "A pair scores 2, three alike 6, and four 12."),
            ("In the play", "Sevens, runs and pairs. Also 2 for 31, or else 1 for the last card."),
            ("In the show", "Sevens, runs and pairs. Also 1 a card for a hand all of one suit."),
            ("Jacks", "One of an up card's suit scores 1. A jack turned first gives the dealer 1."),
            ("The call", "Show a card that matches an up card in rank, to turn up another."),
        ]
    return [
        *lines,
        ("The match", f"The first to peg {rules.target} wins, even in the middle of a hand."),
    ]


def _fizzbin(rules: Any) -> Lines:
    (lucky, unlucky), colour = luck(rules), "black" if rules.night else "red"
    return [
        ("Luck", f"Keep {lucky}, and draw again. Put {unlucky} straight back."),
        ("Good pairs", "Sevens, then aces, then jacks."),
        ("1. Royal", "Both lucky ranks, and two good pairs."),
        ("2. Full", "Both lucky ranks, and a good pair."),
        ("3. Three-quarters", f"3, 5, 6, 8, 9 and 10, all {colour}."),
        ("4. Half", "A good pair."),
        ("5. Nothing", "None of these."),
        ("6. Shralk", "Three of a rank, whatever else you hold."),
        ("Scoring", "A point from each hand that you beat, and one to each that beats you."),
        ("The match", f"The highest total after hand {rules.match_hands} wins."),
    ]


def _avinas(rules: Any) -> Lines:
    return [
        ("The aim", "Avoid penalties. The declarers need 61 of the 120 card points."),
        ("Trumps, from the top", "`Qc`, the trump 7, `Qs Qh Qd Jc Js Jh Jd`, then A, 10, K, 9, 8."),
        ("Other suits", "A, 10, K, 9, 8, 7. They have no queen or jack."),
        ("Card points", "Ace 11, ten 10, king 4, queen 3, jack 2."),
        ("With a seven shown", "The losers take rams: 1 a seven as defenders, 2 as declarers."),
        ("A knock", "It promises every trick, and doubles the rams. A knock back redoubles."),
        ("With none", "Bid the length of a suit. The losers take 1 to 6 pips."),
        ("The match", "It ends at 12 pips. If both sides have pips, the side with rams loses."),
    ]


def _vodkapolis(rules: Any) -> Lines:
    wilds = ("?, black and blob stand for anything.", "There are none.")[bool(rules.variant)]
    prized = "?, black and blob" if rules.variant == 2 else "4, blue and square"
    return [
        ("A card", "It has a number, a colour and a suit. Its letter is the colour: k is black."),
        (
            "A meld",
            "Three to five cards that match in two of those. A triple matches in all three.",
        ),
        ("Wilds", wilds),
        ("A turn", "Draw, or take from the chain. Lay or add cards if you wish. Discard."),
        ("Prized values", f"{prized}."),
        ("Each card laid", "Earns 5, and 5 more for each prized value. In a triple, 10 more."),
        ("Each card left", "Costs 5, and 5 more for each prized or wild value."),
        ("The match", f"It ends when somebody leads alone with {rules.target} or more."),
    ]


def _winnow(rules: Any) -> Lines:
    order = ", with hefts in a row" if rules.runs else ""
    return [
        ("Heft", "Ace 1 to ten 10, Knave (J) 11, Knight (C) 12, Queen 13, King 14. Trumps 0."),
        ("Your pocket", "The last three cards that you named. It scores after each of your plays."),
        ("Il Toro", f"2 points, for three cards that add up to 27{order}."),
        ("Il Propore", f"1 point, for three cards of one suit{order}."),
        ("L'Aria", "1 point, for a pocket heavier than your opponent's."),
        (
            "The match",
            f"A hand is seven plays each. Whoever wins most of {rules.match_hands} hands wins.",
        ),
    ]


_BY_GAME = {
    "vodka": _vodka,
    "scribblage": _pegging,
    "cribbage": _pegging,
    "fizzbin": _fizzbin,
    "avinas": _avinas,
    "vodkapolis": _vodkapolis,
    "winnow": _winnow,
}


def reminders(setup: Setup) -> Lines:
    """Cards are in backticks."""
    return _BY_GAME[setup.game.name](setup.rules) if setup.game.name in _BY_GAME else []
