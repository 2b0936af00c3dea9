"""The result of `study`."""

from html import escape
from typing import Any, NamedTuple
from urllib.parse import quote

import pandas as pd

from simlib.results.display import as_text
from simlib.results.result import Result
from simlib.studies.study import Context, DataTable, Finding, Study, drawable
from simlib.text.markup import strip_markup
from simlib.text.words import printable


class _ShownTable(NamedTuple):
    cells: pd.DataFrame
    numbers: list[str]  # the columns that hold them


def _display_table(table: DataTable) -> _ShownTable:
    columns = table.columns()
    shown = {
        strip_markup(name): [strip_markup(text) + (ends and f" ({ends})") for text, ends in cells]
        for name, _, cells in columns
    }
    numbers = [strip_markup(column.name) for column in columns if column.numeric]
    return _ShownTable(pd.DataFrame(shown), numbers)


class StudyResult(Result):
    """A finding. `.table` is the first of `.tables`, and `.plot()` the first of `.charts`."""

    def __init__(self, chosen: Study, context: Context, finding: Finding) -> None:
        self.finding = finding
        self.charts = [drawable(chart) for chart in finding.charts]
        setup = context.setup
        super().__init__(
            finding.tables[0].bare if finding.tables else pd.DataFrame(),
            chart=(lambda: self.charts[0]) if self.charts else None,
            game=context.game,
            rules=setup.settings,
            players=context.players,
            seed=context.seed,
            effort=context.effort,
            study=chosen.name,
            question=strip_markup(chosen.question),
            answer=strip_markup(finding.answer),
            verdict=finding.verdict,
            paragraphs=[strip_markup(paragraph) for paragraph in finding.paragraphs],
            tips=[strip_markup(str(tip)) for tip in finding.tips],
            method=strip_markup(finding.method),
            sample=strip_markup(finding.sample),
            strategies=[strip_markup(name) for name in finding.strategies],
            tables={strip_markup(table.title): table.bare for table in finding.tables},
        )

    def _parts(self) -> list[Any]:
        """What follows the answer: texts and tables."""
        parts = list(self.paragraphs)
        for table in map(DataTable.truncate, self.finding.tables):
            parts += [strip_markup(table.title), _display_table(table), strip_markup(table.note)]
        method = self.method and f"Method: {self.method} "
        parts += [*self.tips, f"{method}Seed {self.seed}, {self.effort} effort."]
        return [part for part in parts if len(part if isinstance(part, str) else part.cells)]

    def __repr__(self) -> str:
        parts = [self.question, self.answer, *self._parts()]
        return "\n\n".join(printable(p) if isinstance(p, str) else as_text(*p) for p in parts)

    def _repr_html_(self) -> str:
        parts = [f"<h4>{escape(self.question)}</h4><p><b>{escape(self.answer)}</b></p>"]
        parts += [
            f'<p><img src="data:image/svg+xml,{quote(chart.svg())}" alt="{escape(chart.alt)}"></p>'
            for chart in self.charts
        ]
        parts += [
            f"<p>{escape(part)}</p>" if isinstance(part, str) else part.cells.to_html(index=False)
            for part in self._parts()
        ]
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'
