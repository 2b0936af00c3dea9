"""What a first command compiles, who helps it, and what it shows meanwhile."""

import io
import sys

import psutil
import pytest

from simlib import rulebook
from simlib.commands import compiling
from simlib.compiler import activity
from simlib.compiler.cache import BusyError, EntryCache
from simlib.compiler.kernels import kernel, reachable
from simlib.engine import entry_points, opaque
from simlib.inference.fitting import fit
from simlib.parallel.processes import COMPILERS, start_helper
from tests import command_line


class Terminal(io.StringIO):
    def isatty(self):
        return True


def new_kernels(step):
    @kernel
    def inner(number):
        return number + step

    @kernel
    def outer(number):
        return 2 * inner(number)

    return outer


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SIMLIB_CACHE_DIR", str(tmp_path))
    return tmp_path


def test_a_terminal_is_shown_how_far_compiling_has_got(empty_cache, monkeypatch):
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    with compiling.first_wait("odds") as wait:
        assert new_kernels(3)(4) == 14
    shown = [part.strip() for part in terminal.getvalue().split("\r")]
    done, wanted = wait.counts
    assert done == wanted > 0 and not activity.listeners
    assert any(part.startswith("simlib: compiling   0%") for part in shown)
    assert f"{done}/{wanted} kernels" in terminal.getvalue() and shown[-2:] == ["", ""]


def test_a_helper_passes_over_what_another_process_is_compiling(empty_cache, monkeypatch):
    import filelock

    assert new_kernels(5)(1) == 12
    (compiled,) = empty_cache.glob("tests/*.nbc")
    compiled.unlink()
    monkeypatch.setattr(EntryCache, "waits", False)
    claim = compiled.with_name(f"{compiled.stem.rpartition('-')[0]}.lock")
    with filelock.FileLock(claim), pytest.raises(BusyError):
        new_kernels(5)(1)
    assert new_kernels(5)(1) == 12


def test_a_shared_kernel_gets_just_the_entry_points_that_it_calls():
    called = {opaque.prepare_deal, opaque.deal, opaque.legal, opaque.play, opaque.held}
    game = rulebook.find("avinas")
    assert reachable(fit) & {*entry_points._entry_points(game)} == called
    assert all(entry_points.table_for(game, fit)[one.__name__] for one in called)


@pytest.mark.parametrize(("workers", "limit", "helpers"), [(3, 8, 2), (1, 8, 0), (8, 2, 1)])
def test_helpers_end_with_their_command(workers, limit, helpers, empty_cache, monkeypatch):
    monkeypatch.setenv(COMPILERS, str(limit))
    monkeypatch.setattr(compiling, "game_named", rulebook.find)
    before = {*psutil.Process().children()}
    with compiling.first_wait("simulate", workers) as wait:
        wait.began("winnow", [])
        started = {*psutil.Process().children()} - before
    assert len(started) == helpers and not any(one.is_running() for one in started)


def test_a_helper_ends_when_its_parent_is_gone(empty_cache):
    helper = start_helper(compiling.compile_ahead, "winnow", "simulate")
    helper.stdin.close()
    assert helper.wait(60) == 1
    helper.stdout.close()


@pytest.mark.slow
@pytest.mark.long
def test_a_helper_compiles_all_that_later_commands_need(empty_cache):
    with start_helper(compiling.compile_ahead, "winnow", "simulate") as helper:
        helper.stdout.read()
    later = (
        "simulate winnow --hands 2 --strategy master,search:rollouts=5",
        "what-if winnow --hands 2",
    )
    for line in later:
        ran = command_line.process(line)
        assert ran.code == 0 and "compiling" not in ran.err
