"""Users' functions, compiled so that they can be interrupted and cannot overflow the stack."""

import ctypes
import sys
import threading
from collections.abc import Callable
from types import CellType, FunctionType, ModuleType
from typing import Any

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils, compiler, lowering, typed_passes
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.compiler_machinery import register_pass
from numba.core.dispatcher import Dispatcher
from numba.core.ir import Assign, Return
from numba.extending import intrinsic

from simlib.compiler import interrupts
from simlib.compiler.linking import with_lowering
from simlib.compiler.python_callbacks import emit_python_call
from simlib.compiler.sources import code_objects

_WORD = ir.IntType(64)
_POINTER = cgutils.voidptr_t
_MEGABYTE = 2**20
_SHORT_RANGE = 4096

# Where each thread's stack stood at `mark_stack`. Python's thread-local storage needs no GIL.
_STACK_MARK = ctypes.c_void_p(
    ctypes.PYFUNCTYPE(ctypes.c_void_p)(("PyThread_tss_alloc", ctypes.pythonapi))()
)
ctypes.pythonapi.PyThread_tss_create(_STACK_MARK)


def _stack_allowance() -> int:
    """The bytes that recursion may take: three quarters of the smallest stack that a thread has."""
    if sys.platform == "win32":
        size = _MEGABYTE
    else:
        import resource

        limit = resource.getrlimit(resource.RLIMIT_STACK)[0]
        # Without a limit, glibc gives a thread 2 MB.
        size = 2 * _MEGABYTE if limit == resource.RLIM_INFINITY else min(limit, 8 * _MEGABYTE)
    chosen = threading.stack_size()
    threading.stack_size(chosen)  # since asking resets it
    return min(size, chosen or size) * 3 // 4


def _stack_position(builder: Any) -> Any:
    return builder.ptrtoint(cgutils.alloca_once(builder, _WORD), _WORD)


def _emit_stack_mark_call(context: Any, builder: Any, name: str, returns: Any, *values: Any) -> Any:
    kind = ir.FunctionType(returns, [_POINTER] * (1 + len(values)))
    key = context.add_dynamic_addr(builder, _STACK_MARK.value, "the stack's mark")
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [key, *values])


@intrinsic
def mark_stack(typing_context: Any) -> Any:
    """Measure recursion from here. Call it before any function from `compile_with_guards`."""

    def codegen(context: Any, builder: Any, signature: Any, args: Any) -> None:
        here = builder.inttoptr(_stack_position(builder), _POINTER)
        _emit_stack_mark_call(context, builder, "PyThread_tss_set", ir.IntType(32), here)

    return types.void(), codegen


class _GuardedLower(lowering.Lower):
    """Checks the stack on entering a recursive function, and the clock in loops and on leaving.

    On leaving, because recursion can take for ever without a loop, and because an interrupt that
    an `except` swallowed is then raised again.
    """

    def pre_lower(self) -> None:
        super().pre_lower()
        self._loops = compute_cfg_from_blocks(self.blocks).loops()
        self._may_be_long = cgutils.alloca_once_value(self.builder, cgutils.true_bit)
        self._last_tick = cgutils.alloca_once_value(self.builder, self._load_tick())
        # Of the functions in any circle of calls, numba types at least one so.
        if any(isinstance(kind, types.RecursiveCall) for kind in self.fndesc.typemap.values()):
            self._check_stack()

    def pre_block(self, block: Any) -> None:
        super().pre_block(block)
        loop = next((one for one in self._loops.values() if self.blocks[one.header] is block), None)
        if loop is None:
            return
        is_innermost = len(loop.body & self._loops.keys()) == 1
        if is_innermost and any(block.find_exprs("iternext")):
            # A check would keep LLVM from unrolling and vectorising a short `for`.
            with self.builder.if_then(self.builder.load(self._may_be_long)):
                self._check_clock()
        else:
            self._check_clock()

    def lower_inst(self, inst: Any) -> None:
        if isinstance(inst, Return):
            self._check_clock()
        super().lower_inst(inst)
        if isinstance(inst, Assign) and getattr(inst.value, "op", "") == "getiter":
            self.builder.store(self._is_long(inst.target.name), self._may_be_long)

    def _is_long(self, iterator: str) -> Any:
        """Whether the `for` that is about to begin could go on for long."""
        kind = self.typeof(iterator)
        if isinstance(kind, types.RangeIteratorType):
            steps = self.context.make_helper(self.builder, kind, self.loadvar(iterator)).count
            count = self.builder.load(steps)
            return self.builder.icmp_unsigned(">", count, count.type(_SHORT_RANGE))
        return cgutils.bool_t(not isinstance(kind, types.ArrayIterator | types.UniTupleIter))

    def _check_stack(self) -> None:
        builder = self.builder
        mark = _emit_stack_mark_call(self.context, builder, "PyThread_tss_get", _POINTER)
        used = builder.sub(builder.ptrtoint(mark, _WORD), _stack_position(builder))
        with cgutils.if_unlikely(
            builder, builder.icmp_signed(">", used, _WORD(_stack_allowance()))
        ):
            name = self.func_ir.func_id.func_name
            self.return_exception(RecursionError, (f"{name} recursed too deeply",))

    def _load_tick(self) -> Any:
        builder = self.builder
        ticks = self.context.add_dynamic_addr(builder, ctypes.addressof(interrupts.ticks), "ticks")
        return builder.load_atomic(builder.bitcast(ticks, _WORD.as_pointer()), "monotonic", 8)

    def _check_clock(self) -> None:
        builder = self.builder
        tick = self._load_tick()
        with cgutils.if_unlikely(
            builder, builder.icmp_signed("!=", tick, builder.load(self._last_tick))
        ):
            builder.store(tick, self._last_tick)
            with builder.if_then(builder.call(self._poll_function(), [])):
                self.call_conv.return_exc(builder)

    def _poll_function(self) -> Any:
        """A function that polls, and says whether that raised. Inlined, it would slow loops."""
        kind = ir.FunctionType(cgutils.bool_t, [])
        poll = cgutils.get_or_insert_function(self.module, kind, "simlib_poll")
        if poll.is_declaration:
            poll.linkage = "internal"
            poll.attributes.add("noinline")
            poll.attributes.add("cold")
            builder = ir.IRBuilder(poll.append_basic_block())
            builder.ret(emit_python_call(self.context, builder, interrupts.poll, [])[1])
        return poll


@register_pass(mutates_CFG=True, analysis_only=False)
class _GuardedLowering(typed_passes.NativeLowering):
    _name = "simlib_guarded_lowering"
    lowering_class = _GuardedLower


class _GuardedCompiler(compiler.Compiler):
    def define_pipelines(self) -> list[Any]:
        return [with_lowering(steps, _GuardedLowering) for steps in super().define_pipelines()]


def compile_with_guards(function: Callable[..., Any]) -> Any:
    """A dispatcher for `function`, with bounds checks, whose helpers are guarded too.

    Helpers are the plain functions of its own file, and those that the user gave to numba.
    """
    interrupts.start_clock()
    return _guarded_copy(function, {})


def _guarded_copy(original: Any, twins: dict[Any, Any]) -> Any:
    """A guarded copy of a function or dispatcher, which leaves the user's own as it was."""
    if original in twins:
        return twins[original]
    is_jitted = isinstance(original, Dispatcher)
    function = original.py_func if is_jitted else original
    code = function.__code__
    names = dict(function.__globals__)
    cells = tuple(CellType(cell.cell_contents) for cell in function.__closure__ or ())
    copy = FunctionType(code, names, function.__name__, function.__defaults__, cells)
    options = {"nopython": True, "boundscheck": True}
    if is_jitted:
        options = {**original.targetoptions, "locals": original.locals}
    twins[original] = twin = numba.jit(copy, pipeline_class=_GuardedCompiler, **options)
    used = {name for inner in code_objects(code) for name in inner.co_names}

    def guard(value: object) -> object:
        is_sibling = isinstance(value, FunctionType) and value.__globals__ is function.__globals__
        if is_sibling or isinstance(value, Dispatcher):
            return _guarded_copy(value, twins)
        if isinstance(value, ModuleType):
            members = vars(value)
            if jitted := [name for name in used if isinstance(members.get(name), Dispatcher)]:
                value = ModuleType(value.__name__)
                vars(value).update(
                    members, **{name: _guarded_copy(members[name], twins) for name in jitted}
                )
        return value

    names.update({name: guard(names[name]) for name in used & names.keys()})
    for cell in cells:
        cell.cell_contents = guard(cell.cell_contents)
    if is_jitted and not original._can_compile:  # its signatures were given, and may convert
        for signature in original.nopython_signatures:
            twin.compile(signature)
        twin.disable_compile()
    return twin
