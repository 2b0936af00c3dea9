"""All that reaches into numba: the decorator, its cache, intrinsics and calling convention."""
