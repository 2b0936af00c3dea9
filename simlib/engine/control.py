"""The record through which Python starts, stops and follows a kernel that plays."""

from simlib.core.records import Record, field


class Control(Record):
    """What a kernel is to play, and how far it got."""

    seed: int = field("The run's seed")
    salt: int = field("Gives the strategies other random streams on the same deals")
    opener: int = field("The address of what sets up a fixed first hand, or 0 to deal it")
    first_hand: int = field("The number of that hand in its match")
    unit: int = field("The hand or match being played")
    end: int = field("Stop before this unit")
    stop: int = field("Set by another thread to give up")
    hands: int = field("Rows of hands written")
    decisions: int = field("Moves chosen from two or more")
    forced: int = field("Moves that were the only one")
    was_illegal: int = field("Whether play stopped at an illegal move")
    move: int = field("That move")
    journal: int = field("The address of a `Journal` to keep, or 0")
    move_log: int = field("The address of a `MoveLog` to keep, or 0")
    watcher: int = field("The address of what to call after each hand of a match, or 0")
    finished: int = field("For the watcher: whether that hand ended the match")
    watcher_state: int = field("The address of the record that the watcher keeps")


CONTROL = Control.dtype()


class HaltedError(Exception):
    """The work was told to stop."""
