"""numba types that stand in for `self` and its helper objects.

Each is a pointer to one record on the stack, which holds the fields of them all. Once the methods
are inlined, the fields live in registers, as the variables of one hand-fused loop would. Python
keeps the arrays alive during a call, so they are borrowed, unless the code replaces one.
"""

from typing import Any

import numba
import numpy as np
from numba import extending, types
from numba.core import cgutils, imputils
from numba.core.typing.templates import AttributeTemplate

from rlkatas.engines.program import Program


class Layout:
    """Where each field of a program lies in the record."""

    def __init__(self, program: Program, fractional: set[str]) -> None:
        self.fractional = fractional
        """Whole numbers that are later given fractions, and so are held as floats."""
        names = [name for _, name in program.fields]
        kinds = [
            _field_type(
                0.0 if name in fractional and np.ndim(value) == 0 else value,
                name in program.assigned,
                name in program.optional,
            )
            for name, value in zip(names, program.values(), strict=True)
        ]
        self.program, self.record = program, types.Tuple(kinds)
        self.assigned = [place for place, name in enumerate(names) if name in program.assigned]
        self.borrows = not any(
            isinstance(kinds[place], types.Array | types.UnicodeType) for place in self.assigned
        )
        self.instances: list[Instance] = []
        places = iter(range(len(names)))
        for number, part in enumerate(program.parts):
            subclass = type(f"part_{number}_{program.key}_{len(fractional)}", (Instance,), {})
            extending.register_model(subclass)(_Pointer)
            self.instances.append(
                subclass(self, {name: next(places) for name in part.fields}, part.helpers)
            )

    @property
    def enter(self) -> Any:
        """A compiled function that makes `self` from a tuple of the fields' values."""

        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            for place in self.assigned:
                context.nrt.incref(
                    builder, self.record[place], builder.extract_value(values[0], place)
                )
            return cgutils.alloca_once_value(builder, values[0])

        return extending.intrinsic(lambda _, fields: (self.instances[0](fields), generate))

    @property
    def leave(self) -> Any:
        """A compiled function that gives the fields that may have been assigned."""
        kinds = types.Tuple([self.record[place] for place in self.assigned])

        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            loaded = [builder.load(_address(builder, values[0], place)) for place in self.assigned]
            return context.make_tuple(builder, kinds, loaded)

        return extending.intrinsic(lambda _, instance: (kinds(instance), generate))


class Instance(types.Type):
    """Each part of a program has a subclass of its own, to which its methods are attached."""

    def __init__(self, layout: Layout, places: dict[str, int], helpers: dict[str, int]) -> None:
        super().__init__(type(self).__name__)
        self.layout, self.places, self.helpers = layout, places, helpers

    def type_of(self, name: str) -> Any:
        if name in self.helpers:
            return self.layout.instances[self.helpers[name]]
        return self.layout.record[self.places[name]] if name in self.places else None


def _field_type(value: Any, is_assigned: bool, is_optional: bool) -> Any:
    """A field that is sometimes None is taken to hold a whole number, such as an action."""
    if value is None:
        return types.Optional(types.int64) if is_assigned else types.none
    kind = numba.typeof(value)
    return types.Optional(kind) if is_optional and kind == types.int64 else kind


def _address(builder: Any, pointer: Any, place: int) -> Any:
    return cgutils.gep_inbounds(builder, pointer, 0, place)


def _type_borrow(_: Any, items: Any) -> Any:
    return items(items), lambda context, builder, _, values: _borrowed(
        context, builder, items, values[0]
    )


borrow = extending.intrinsic(_type_borrow)
"""The same tuple, with no reference counts on its items."""


def _borrowed(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if isinstance(kind, types.BaseTuple):
        items = zip(kind, cgutils.unpack_tuple(builder, value), strict=True)
        return context.make_tuple(builder, kind, [_borrowed(context, builder, *i) for i in items])
    if not isinstance(kind, types.Array | types.NumPyRandomGeneratorType | types.UnicodeType):
        return value
    parts = context.make_helper(builder, kind, value)
    parts.meminfo = cgutils.get_null_value(parts.meminfo.type)
    return parts._getvalue()


class _Pointer(extending.models.PrimitiveModel):
    def __init__(self, manager: Any, instance: Instance) -> None:
        record = manager[instance.layout.record].get_value_type()
        super().__init__(manager, instance, record.as_pointer())


class _Fields(AttributeTemplate):
    key = Instance

    def generic_resolve(self, instance: Instance, name: str) -> Any:
        return instance.type_of(name)


def _get(context: Any, builder: Any, instance: Instance, pointer: Any, name: str) -> Any:
    if name in instance.helpers:
        return pointer
    kind, value = (
        instance.type_of(name),
        builder.load(_address(builder, pointer, instance.places[name])),
    )
    if instance.layout.borrows:
        return _borrowed(context, builder, kind, value)
    return imputils.impl_ret_borrowed(context, builder, kind, value)


def _set(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    instance, given = signature.args
    kind, address = instance.type_of(name), _address(builder, values[0], instance.places[name])
    value = context.cast(builder, values[1], given, kind)
    context.nrt.incref(builder, kind, value)
    context.nrt.decref(builder, kind, builder.load(address))
    builder.store(value, address)


extending.infer_getattr(_Fields)
imputils.lower_getattr_generic(Instance)(_get)
imputils.lower_setattr_generic(Instance)(_set)
