"""A hint for kernels whose next rows are scattered over more memory than the cache holds.

It changes no result, so kernels of other files may use it: a stale copy does no harm.
"""

from typing import Any

from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

AHEAD = 8  # how many steps of a loop it takes for a row to arrive
CACHED = 2**17  # floats; in a smaller array the hints would only cost time
LINE = 64  # bytes


@intrinsic
def prefetch(typing_context: Any, matrix: Any, row: Any) -> Any:
    """Start to load a row of a C-ordered array into the cache, and go on without waiting."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        array = context.make_array(matrix)(context, builder, arguments[0])
        size = builder.extract_value(array.strides, 0)
        offset = builder.mul(context.cast(builder, arguments[1], row, types.intp), size)
        start = builder.gep(builder.bitcast(array.data, cgutils.voidptr_t), [offset])
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        with cgutils.for_range_slice(builder, size.type(0), size, size.type(LINE)) as (byte, _):
            # The three flags mean: for reading, into every level of the cache, as data.
            builder.call(hint, [builder.gep(start, [byte]), *map(cgutils.int32_t, (0, 3, 1))])

    return types.void(matrix, row), generate
