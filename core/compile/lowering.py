"""Teaches Numba to read and write records and their arrays.

Compiled, a record is one pointer and an array a pointer and a length, with no reference counts.
With `NUMBA_BOUNDSCHECK=1`, every index and every narrow store is checked.
"""

# Numba's extension API is untyped.
# pyright: reportAttributeAccessIssue=false, reportOptionalCall=false, reportArgumentType=false

import ctypes
import operator
from collections.abc import Callable
from types import FunctionType
from typing import Any

from llvmlite import ir
from numba.core import cgutils, config, errors, imputils, types
from numba.core.typing import templates
from numba.core.typing.templates import signature
from numba.extending import NativeValue, lower_builtin, models, register_model, typeof_impl, unbox

from .aliasing import mark_place, place_of_items
from .fingerprint import part_of_compiler
from .records import INT8_SCALE, Record, RecordClass, Rounded, layout_hash

part_of_compiler()

CHECKED = bool(config.BOUNDSCHECK)
ERROR_MODEL = "python" if CHECKED else "numpy"  # whether dividing by zero raises

BYTE = ir.IntType(8)
WORD = ir.IntType(64)
INDEXES = (types.Integer, types.IntEnumMember)

_PYBUF_WRITABLE = 1
_DECLARED = {int: types.int64, bool: types.boolean, float: types.float32}
_READ_AS = {ctypes.c_bool: types.boolean, ctypes.c_float: types.float32, Rounded: types.float32}

_storages: dict[str, Any] = {}


def _label(storage: Any) -> str:
    """Names a ctypes type in symbols and in the cache. Two layouts never share a label."""
    label = f"{storage.__module__}.{storage.__qualname__}.{layout_hash(storage)}"
    _storages[label] = storage
    return label


def _from_label(kind: Any, label: str) -> Any:
    return kind(_storages[label])


class RecordType(types.Type):
    def __init__(self, record: RecordClass) -> None:
        self.record, self.label = record, _label(record)
        super().__init__(f"{record.__module__}.{record.__qualname__}")

    @property
    def key(self) -> Any:
        return self.record

    @property
    def mangling_args(self) -> Any:
        return "Record", (self.label,)

    def __reduce__(self) -> Any:
        return _from_label, (RecordType, self.label)  # a class from a script cannot be pickled


class ArrayType(types.IterableType):
    def __init__(self, element: Any) -> None:
        self.element, self.label = element, _label(element)
        super().__init__(f"Array[{element.__module__}.{element.__qualname__}]")

    @property
    def key(self) -> Any:
        return self.element

    @property
    def mangling_args(self) -> Any:
        return "Array", (self.label,)

    def __reduce__(self) -> Any:
        return _from_label, (ArrayType, self.label)

    @property
    def iterator_type(self) -> "CursorType":
        return CursorType(self)


class CursorType(types.SimpleIteratorType):
    def __init__(self, array: ArrayType) -> None:
        self.array = array
        super().__init__(f"iter({array.label})", read_type(array.element))

    @property
    def key(self) -> Any:
        return self.array


def read_type(storage: Any) -> Any:
    """The type that a rule gets when it reads something held as `storage`."""
    if issubclass(storage, Record):
        return RecordType(storage)
    if issubclass(storage, ctypes.Array):
        return ArrayType(storage._type_)
    return _READ_AS.get(storage, types.int64)


def widened(kind: Any) -> Any:
    """One type for all integers and one for all floats, so that a rule compiles once."""
    if isinstance(kind, INDEXES):
        return types.int64
    if isinstance(kind, types.Module):  # the fingerprint could not tell what is read from it
        raise errors.TypingError("A rule cannot take a module as an argument.")
    return types.float32 if isinstance(kind, types.Float) else types.unliteral(kind)


def declared_return(function: Any) -> Any:
    """The type of a rule's result, or None if Numba is to infer it."""
    return _DECLARED.get(function.__annotations__.get("return"))


def renamed(function: Any, name: str) -> Any:
    """A copy of `function`. Numba names machine code and cache files after `name`."""
    copy = FunctionType(
        function.__code__, function.__globals__, None, function.__defaults__, function.__closure__
    )
    copy.__qualname__ = name
    return copy


@typeof_impl.register(RecordClass)
def _type_of_class(record: RecordClass, _: Any) -> Any:
    return types.TypeRef(RecordType(record))


register_model(RecordType)(models.OpaqueModel)


@register_model(ArrayType)
class _ArrayModel(models.StructModel):
    def __init__(self, manager: Any, kind: ArrayType) -> None:
        super().__init__(manager, kind, [("data", types.voidptr), ("length", types.int64)])


@register_model(CursorType)
class _CursorModel(models.StructModel):
    def __init__(self, manager: Any, kind: CursorType) -> None:
        members = [("array", kind.array), ("index", types.EphemeralPointer(types.int64))]
        super().__init__(manager, kind, members)


def make_array(builder: Any, data: Any, length: Any) -> Any:
    return cgutils.make_anonymous_struct(builder, [data, length])


def split_array(builder: Any, array: Any) -> tuple[Any, Any]:
    return builder.extract_value(array, 0), builder.extract_value(array, 1)


def require(context: Any, builder: Any, holds: Any, error: type, message: str) -> None:
    with cgutils.if_unlikely(builder, builder.not_(holds)):
        context.call_conv.return_user_exc(builder, error, (message,))


def _scalar_pointer(builder: Any, address: Any, storage: Any) -> Any:
    kind = ir.FloatType() if storage is ctypes.c_float else ir.IntType(8 * ctypes.sizeof(storage))
    return builder.bitcast(address, kind.as_pointer())


def _read(builder: Any, address: Any, storage: Any, place: str | None) -> Any:
    if issubclass(storage, Record):
        return address
    if issubclass(storage, ctypes.Array):
        return make_array(builder, address, WORD(storage._length_))
    value = mark_place(builder.load(_scalar_pointer(builder, address, storage)), place)
    if storage is ctypes.c_bool:
        return builder.icmp_unsigned("!=", value, BYTE(0))
    if storage is Rounded:
        return builder.fdiv(builder.sitofp(value, ir.FloatType()), ir.FloatType()(INT8_SCALE))
    return value if storage is ctypes.c_float else _widen(builder, value, storage)


def _widen(builder: Any, value: Any, storage: Any) -> Any:
    return (builder.zext if storage is ctypes.c_uint8 else builder.sext)(value, WORD)


def _write(
    context: Any, builder: Any, address: Any, storage: Any, value: Any, kind: Any, name: str
) -> Any:
    """Stores a number, and returns that instruction. Or it copies a whole record or array."""
    if issubclass(storage, Record | ctypes.Array):
        source = value if issubclass(storage, Record) else split_array(builder, value)[0]
        cgutils.raw_memmove(builder, address, source, WORD(ctypes.sizeof(storage)), 1)
        return None
    pointer = _scalar_pointer(builder, address, storage)
    if storage is Rounded and kind == types.boolean:  # a vector holds more bytes than floats
        return builder.store(builder.select(value, BYTE(INT8_SCALE), BYTE(0)), pointer)
    value = context.cast(builder, value, kind, read_type(storage))
    if storage is ctypes.c_bool:
        value = builder.zext(value, BYTE)
    elif storage is Rounded:
        shape = ir.FunctionType(value.type, [value.type])
        rint = cgutils.get_or_insert_function(builder.module, shape, "llvm.rint.f32")
        whole = builder.call(rint, [builder.fmul(value, value.type(INT8_SCALE))])
        value = builder.trunc(builder.fptosi(whole, ir.IntType(32)), BYTE)
    elif storage is not ctypes.c_float:
        wide, value = value, builder.trunc(value, ir.IntType(8 * ctypes.sizeof(storage)))
        if CHECKED:
            fits = builder.icmp_signed("==", _widen(builder, value, storage), wide)
            require(context, builder, fits, OverflowError, f"a value does not fit in {name}")
    return builder.store(value, pointer)


def item_address(builder: Any, data: Any, index: Any, element: Any) -> Any:
    offset = builder.mul(index, WORD(ctypes.sizeof(element)), flags=["nsw"])
    return builder.gep(data, [offset], inbounds=True)


def _indexed(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    data, length = split_array(builder, args[0])
    index = context.cast(builder, args[1], sig.args[1], types.int64)
    if CHECKED:
        inside = builder.icmp_unsigned("<", index, length)
        require(context, builder, inside, IndexError, f"index outside {sig.args[0]}")
    return item_address(builder, data, index, sig.args[0].element)


def _field(builder: Any, kind: RecordType, record: Any, name: str) -> tuple[Any, Any]:
    address = builder.gep(record, [WORD(kind.record._offsets_[name])], inbounds=True)
    return address, dict(kind.record._fields_)[name]


def _place(kind: RecordType, name: str, storage: Any) -> str | None:
    """A row lies over an array, so its columns overlap that array's items."""
    return place_of_items(storage) if hasattr(kind.record, "_is_row_") else f"{kind}.{name}"


@templates.infer_getattr
class _Fields(templates.AttributeTemplate):
    key = RecordType

    def generic_resolve(self, kind: RecordType, name: str) -> Any:
        if name in kind.record._sized_:
            return ArrayType(kind.record._sized_[name])
        storage = dict(kind.record._fields_).get(name)
        return storage and read_type(storage)


@imputils.lower_getattr_generic(RecordType)
def _get_field(context: Any, builder: Any, kind: RecordType, record: Any, name: str) -> Any:
    address, storage = _field(builder, kind, record, name)
    if name not in kind.record._sized_:
        return _read(builder, address, storage, _place(kind, name, storage))
    offset = _read(builder, address, ctypes.c_int64, "extent")
    count = _read(builder, builder.gep(address, [WORD(8)]), ctypes.c_int64, "extent")
    return make_array(builder, builder.gep(address, [offset]), count)


@imputils.lower_setattr_generic(RecordType)
def _set_field(context: Any, builder: Any, sig: Any, args: Any, name: str) -> None:
    kind = sig.args[0]
    address, storage = _field(builder, kind, args[0], name)
    if name in kind.record._sized_ or issubclass(storage, ctypes.Array):
        raise TypeError(f"{kind}.{name} is an array: use copy() or fill()")
    store = _write(context, builder, address, storage, args[1], sig.args[1], f"{kind}.{name}")
    mark_place(store, _place(kind, name, storage))


def _typed(function: Any, *expected: Any) -> Callable[[Any], Any]:
    """Registers how `function` is typed when its first arguments are of the `expected` classes."""

    def register(resolve: Any) -> Any:
        @templates.infer_global(function)
        class Template(templates.AbstractTemplate):
            def generic(self, args: Any, _: Any) -> Any:
                return resolve(*args) if all(map(isinstance, args, expected)) else None

        return resolve

    return register


@_typed(len, ArrayType)
def _type_length(array: ArrayType) -> Any:
    return signature(types.int64, array)


@_typed(operator.getitem, ArrayType, INDEXES)
def _type_get_item(array: ArrayType, _: Any) -> Any:
    return signature(read_type(array.element), array, types.int64)


@_typed(operator.setitem, ArrayType, INDEXES)
def _type_set_item(array: ArrayType, _: Any, value: Any) -> Any:
    if issubclass(array.element, ctypes.Array):
        return None  # lengths could differ: use copy()
    is_flag = array.element is Rounded and value == types.boolean
    return signature(types.none, array, types.int64, value if is_flag else read_type(array.element))


@lower_builtin(len, ArrayType)
def _length(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return split_array(builder, args[0])[1]


@lower_builtin(operator.getitem, ArrayType, types.Integer)
def _get_item(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    element = sig.args[0].element
    return _read(builder, _indexed(context, builder, sig, args), element, place_of_items(element))


@lower_builtin(operator.setitem, ArrayType, types.Integer, types.Any)
def _set_item(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    address, array = _indexed(context, builder, sig, args), sig.args[0]
    store = _write(context, builder, address, array.element, args[2], sig.args[2], str(array))
    mark_place(store, place_of_items(array.element))
    return context.get_dummy_value()


@lower_builtin("getiter", ArrayType)
def _iterate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    cursor = context.make_helper(builder, sig.return_type)
    cursor.array = args[0]
    cursor.index = cgutils.alloca_once_value(builder, WORD(0))
    return cursor._getvalue()


@lower_builtin("iternext", CursorType)
@imputils.iternext_impl(imputils.RefType.UNTRACKED)
def _next_item(context: Any, builder: Any, sig: Any, args: Any, result: Any) -> None:
    cursor = context.make_helper(builder, sig.args[0], args[0])
    element = sig.args[0].array.element
    data, length = split_array(builder, cursor.array)
    if issubclass(element, Record):
        builder.block.starts_record_loop = True
    index = builder.load(cursor.index)
    more = builder.icmp_signed("<", index, length)
    result.set_valid(more)
    with builder.if_then(more):
        address = item_address(builder, data, index, element)
        result.yield_(_read(builder, address, element, place_of_items(element)))
        builder.store(cgutils.increment_index(builder, index), cursor.index)


def keep_record_loops_short(function: Any) -> None:
    """Tells LLVM to make one plain copy of each loop over records, unless its length is constant.

    Such loops have few turns and scattered fields, so vector code for them is large and slow.
    """
    module, loops = function.module, {}
    for block in function.blocks:
        jump = block.terminator
        if not isinstance(jump, ir.Branch) or not hasattr(jump.operands[0], "starts_record_loop"):
            continue
        if (start := jump.operands[0]) not in loops:
            loops[start] = module.add_metadata([f"{function.name} {start.name}"])
        jump.set_metadata("llvm.loop", loops[start])
    for loop in loops.values():  # each must name itself first
        plain = ["llvm.loop.unroll.runtime.disable"], ["llvm.loop.isvectorized", ir.IntType(32)(1)]
        loop.operands = (loop, *map(module.add_metadata, plain))


@unbox(RecordType)
@unbox(ArrayType)
def _from_python(kind: Any, source: Any, c: Any) -> NativeValue:
    """Any writable, contiguous buffer will do. The caller's reference keeps it alive."""
    builder = c.builder
    buffer = c.pyapi.alloca_buffer()
    shape = ir.FunctionType(ir.IntType(32), [source.type, buffer.type, ir.IntType(32)])
    get_buffer = cgutils.get_or_insert_function(builder.module, shape, "PyObject_GetBuffer")
    status = builder.call(get_buffer, [source, buffer, ir.IntType(32)(_PYBUF_WRITABLE)])
    failed = cgutils.is_not_null(builder, status)
    # A Py_buffer starts with the data, its owner and its size in bytes.
    words = builder.bitcast(buffer, WORD.as_pointer())
    value = builder.inttoptr(builder.load(words), BYTE.as_pointer())
    if isinstance(kind, ArrayType):
        size = builder.load(builder.gep(words, [WORD(2)]))
        value = make_array(builder, value, builder.sdiv(size, WORD(ctypes.sizeof(kind.element))))
    with builder.if_then(builder.not_(failed)):
        c.pyapi.release_buffer(buffer)
    return NativeValue(value, is_error=failed)
