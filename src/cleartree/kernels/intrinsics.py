"""Processor instructions that Numba doesn't offer."""

from typing import TYPE_CHECKING, Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import do_boundscheck, get_or_insert_function, unpack_tuple
from numba.extending import intrinsic

from cleartree.kernels.compile import Array


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.gep(
        array.data, [context.cast(builder, arguments[1], signature.args[1], types.intp)]
    )


def _prefetch(_: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        word, pointer = ir.IntType(32), ir.IntType(8).as_pointer()
        kind = ir.FunctionType(ir.VoidType(), [pointer, word, word, word])
        address = builder.bitcast(_address(context, builder, signature, arguments), pointer)
        function = get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, word(0), word(3), word(1)])  # read, keep, data

    return types.void(array, index), generate


def _add_lanes(_: Any, array: Any, index: Any, amounts: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        if context.enable_boundscheck:
            size = context.make_array(array)(context, builder, arguments[0]).nitems
            first = context.cast(builder, arguments[1], index, types.intp)
            for end in (first, builder.add(first, first.type(amounts.count - 1))):
                do_boundscheck(context, builder, end, size)
        kind = ir.VectorType(ir.DoubleType(), amounts.count)
        vector = ir.Constant(kind, ir.Undefined)
        for lane, amount in enumerate(unpack_tuple(builder, arguments[2])):
            vector = builder.insert_element(vector, amount, ir.IntType(32)(lane))
        place = builder.bitcast(_address(context, builder, signature, arguments), kind.as_pointer())
        builder.store(builder.fadd(builder.load(place, align=8), vector), place, align=8)

    return types.void(array, index, amounts), generate


def _lowest_bit(_: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(0))

    return bits(bits), generate


if TYPE_CHECKING:

    def prefetch(array: Array, index: int) -> None:
        """Start loading `array[index]` into the cache."""

    def add_lanes(array: Array, index: int, amounts: tuple[float, ...]) -> None:
        """`array[index : index + len(amounts)] += amounts`, as one instruction."""

    def lowest_bit(bits: int) -> int:
        """The place of the lowest bit that is set."""

else:
    prefetch, add_lanes, lowest_bit = map(intrinsic, (_prefetch, _add_lanes, _lowest_bit))
