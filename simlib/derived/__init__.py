"""What follows from a game's fields and its `deal`, `legal` and `play`: the contract's defaults.

`rulebook` hands every game to `completion`, so nothing above tells a default from a game's own.

From the fields, `tracking` keeps in `public` what a table would know. A card that leaves a hand
unseen makes all of that hand unknown again, and a reshuffled card counts as any other. Inference
replays the moves, and so loses neither.

From sample hands, which are the same each time, come the sizes dealt, which phases are secret, what
a position leaves out, and the pace of a match.
"""
