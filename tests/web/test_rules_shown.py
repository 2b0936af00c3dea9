"""The rules as a player reads them in the browser."""

import re

import pytest

from simlib import rulebook
from simlib.core.setup import Setup
from simlib.web.catalogue import rules_page


@pytest.mark.parametrize("name", rulebook.GAMES)
def test_the_rules_have_no_commands_or_flags(name):
    html = rules_page(Setup.of(rulebook.find(name)))["html"]
    assert "How to play" in html and not re.search(r"simlib|--[a-z]|<pre", html)
