"""All that reaches into numba: the decorator, its cache, intrinsics and calling convention.

These are the traps that simlib handles. docs/architecture.md has those that a kernel must avoid.

- Closures are never cached, so a stub picks the game by the record's type: `dispatch`.
- numba's cache misses an edit to a callee, and ignores its own settings: `cache`.
- Code is linked by name, so two games could run each other's. Records are named by their content,
  and users' kernels by their fingerprint.
- Compiled code is kept by the types of its arguments, so an edit makes new ones: `record_types`.
- Every function is optimised with all its callees, even one that is only linked in: `linking`.
- Loops over a few seats are vectorised, which slows them. Code that is compiled with a game's
  rules is not, unless it is marked `@vectorised`.
- LLVM takes minutes over numba's zeroing of a large record, so `memory.blank` makes its own slot.
- A global array over 1 MB cannot be cached, so it is an error.
- Reference counting is slow, and a record does not keep its array alive. Kernels are compiled
  without the runtime.
- There are no bounds checks, and an error runs to hundreds of lines: `bounds` and `errors`.
- `parallel=True` breaks under fork and defeats Ctrl-C. Threads do short pieces instead, and read a
  stop flag at every move.
- Compiled code ignores Ctrl-C, and overflows the stack: `guards`.
"""
