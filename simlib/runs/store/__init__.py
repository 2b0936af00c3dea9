"""Runs kept in a folder: Parquet parts, and a manifest that describes them.

Saving. Work is saved after a second, and then whenever a tenth of the time so far has passed, but
at least once a minute. A part is written as a draft, flushed to disk and renamed, and then the
manifest is replaced in the same way. A resume replaces a part that the manifest lacks. After a full
disk, make room and run the command again.

Loading. `load` works while a run is being written. It gives the largest count that `simulate`
reached, or for another command the finished result that rests on the most deals. It takes the
estimates from the manifest, and streams through the parts only to check them, so memory does not
grow with a run. It names a damaged part, needs no game, and unpickles nothing.

Resuming is refused for another command, game, rule, player count, seed, strategy, parameter,
holding, condition, position, `--cards` or `--moves`, unless the folder has no finished work. So is
a folder that holds something else, or that another process is writing. An option or parameter that
a game has gained since counts at its default. A user's strategy that has only moved is accepted,
and keeps its first label. One whose file, or in Python whose function, was edited is refused.

Changed code. The probe and the columns must always be the same. If a chunk's fingerprint differs,
as when a strategy has other data or helpers, the chunk is played again and must come out the same.
The versions of simlib and Python are not in the fingerprint. A strategy that reads files as it
plays, or uses a library that simlib cannot look into, is checked at every resume.

`replay` needs the same probe, and the same rows for its hand. If the fingerprint or the strategy's
source differs, it also checks the 2,000 hands or 125 matches round it, or with `search`, 20 hands
or one match.

In the manifest's settings, `reads_anybody` is there if inference was given no strategy. A `search`
has an `inner` strategy if its policy itself searches.
"""
