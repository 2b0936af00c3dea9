"""Recipes: many runs from one file, checked together, kept, and reported together.

Options. `--out` is a new or empty folder, or one that a batch has used. `--scale` multiplies
`hands` and `matches`, given or usual, leaving at least 2. Below 1 it also cuts `generations`, and
makes every `effort` quick. `--seed` replaces the default seed, but not a run's own; with none, one
is drawn and kept in `_batch.json`. `--json` and `--csv` print the whole table. A dry run writes
nothing in `--out`, and times up to eight points of a sweep for each game and `rollouts`.

Keys. `rule`, `strategy` and `parameter` also stand for their plurals. A `position` may be written
in place, as a table. A study's `name` may be `my_study.py:question`. The weights of `train` go in
the run's folder. In a sweep the last key changes fastest, a value may be a list, as in
`sweep.strategies = ["greedy", ["expert", "greedy"]]`, and `sweep.versus_rule.NAME` is like
`sweep.rules.NAME`.

Defaults. They may hold `command`, and one that no run takes is an error. A run's `hands` or
`matches` replaces either. A default `hands` reaches `odds` too, and makes it sample. A `replay` of
a stored run takes no defaults.

The usual `metrics`:
    score       total                       advise    value
    odds        every outcome               replay    loss, for a position
    simulate    win, score                  study     none: its answer is shown
    compare     the verdict's; between      what-if   gain
                rules, win and score        balance   seat_edge, skill, minutes
    tournament  rating                      solve     exploitability or gain
    tune        the verdict's               train     win_share

Folders. A run's folder is named by a hash of its command, game, rules, players, strategies, cards
and seed, and the fingerprint of the code and its data. Its title, metrics, place and count are not
in the hash. A damaged part or result is made again. A run whose strategy reads files as it plays is
done afresh each time.

The report and the table describe the latest batch. The report has a section for each `[[run]]`,
with tables of up to 200 rows. A sweep of up to six metrics gets a chart for each: lines over four
or more rising numbers, and otherwise dots, for up to 30 points. Titles and names are never read as
HTML, Typst, mathematics or terminal codes, and never name a file. In CSV, text that a spreadsheet
would run as a formula gets a leading apostrophe.
"""
