"""The parameters of `expert`, one for each of its rules of thumb."""

from simlib.authoring import Mind, Parameter, inlined

PARAMETERS = {
    "grab": Parameter(2, 0, 2, "Take a lucky card from a pile if it holds fewer of that rank"),
    "pair": Parameter(1, 0, 1, "Take a card that makes a good pair; 0 does not"),
    "lone": Parameter(
        1, 0, 20, "Take a lone seven, ace or jack if the stack has this many cards a player"
    ),
    "hoard": Parameter(1, 0, 1, "Keep a spare lucky card; 0 discards it first"),
    "sevens": Parameter(
        4, 0, 20, "Break a pair of jacks to keep a lone seven, with this many rounds of stack left"
    ),
    "cover": Parameter(1, 0, 1, "Cover the best card showing; 0 uses any pile"),
    "mend": Parameter(
        1, 0, 10, "With a Shralk, take a safe card in the last this many rounds; 0 never does"
    ),
    "chase": Parameter(
        4, 0, 6, "Play for three-quarters with this many more of its ranks than cards for a royal"
    ),
    "dig": Parameter(0, 0, 10, "Lift up to this many cards off one that it needs for a royal"),
    "hold_out": Parameter(
        0, 0, 5, "Put off the end until it has this class: 2 is half, 4 full and 5 royal"
    ),
    "patience": Parameter(
        4, 0, 20, "Stop digging and holding out this many rounds after the stack is due to run out"
    ),
}
GRAB, PAIR, LONE, HOARD, SEVENS, COVER, MEND, CHASE, DIG, HOLD_OUT, PATIENCE = range(
    len(PARAMETERS)
)


@inlined
def setting(mind: Mind, parameter: int) -> int:
    """The value of a parameter, rounded to a whole number."""
    return int(mind.parameters[parameter] + 0.5)
