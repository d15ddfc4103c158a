"""A numba type that stands in for `self`: a pointer to the plugin's fields on the stack.

Python keeps the plugin's arrays alive during a call, so compiled code borrows them and counts
no references. Once the methods are inlined, the fields live in registers, as the variables of
one hand-fused loop would.
"""

from typing import Any

from numba import extending, types
from numba.core import cgutils, errors, imputils, ir, rewrites
from numba.core.typing.templates import AttributeTemplate


class Instance(types.Type):
    """Each compiled plugin has a subclass of its own, to which its methods are attached."""

    def __init__(self, name: str, fields: dict[str, Any]) -> None:
        super().__init__(name)
        self.fields = fields
        self.record = types.Tuple(list(fields.values()))
        self.scalars = [field for field, kind in fields.items() if _is_scalar(kind)]

    def address(self, builder: Any, pointer: Any, field: str) -> Any:
        return cgutils.gep_inbounds(builder, pointer, 0, list(self.fields).index(field))


def instance_type(name: str, fields: dict[str, Any]) -> Instance:
    """A new numba type with these fields."""
    subclass = type(name, (Instance,), {})
    extending.register_model(subclass)(_Pointer)
    instance: Instance = subclass(name, fields)
    return instance


def enter(instance: Instance) -> Any:
    """A compiled function that makes `self` from a tuple of the fields' values."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return cgutils.alloca_once_value(builder, values[0])

    return extending.intrinsic(lambda _, fields: (instance(fields), generate))


def _type_scalars(_: Any, instance: Instance) -> Any:
    kinds = types.Tuple([instance.fields[field] for field in instance.scalars])

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        loaded = [builder.load(instance.address(builder, values[0], f)) for f in instance.scalars]
        return context.make_tuple(builder, kinds, loaded)

    return kinds(instance), generate


def _type_borrow(_: Any, items: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        unpacked = zip(items, cgutils.unpack_tuple(builder, values[0]), strict=True)
        return context.make_tuple(
            builder, items, [_borrowed(context, builder, *i) for i in unpacked]
        )

    return items(items), generate


scalars_of = extending.intrinsic(_type_scalars)
"""The numbers in `self`, to be copied back to the plugin."""
borrow = extending.intrinsic(_type_borrow)
"""The same tuple, with no reference counts on its items."""


def _is_scalar(kind: Any) -> bool:
    return isinstance(kind, types.Number | types.Boolean)


def _borrowed(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if not isinstance(kind, types.Array | types.NumPyRandomGeneratorType):
        return value
    parts = context.make_helper(builder, kind, value)
    parts.meminfo = cgutils.get_null_value(parts.meminfo.type)
    return parts._getvalue()


class _Pointer(extending.models.PrimitiveModel):
    def __init__(self, manager: Any, instance: Instance) -> None:
        super().__init__(manager, instance, manager[instance.record].get_value_type().as_pointer())


class _Fields(AttributeTemplate):
    key = Instance

    def generic_resolve(self, instance: Instance, field: str) -> Any:
        return instance.fields.get(field)


def _get(context: Any, builder: Any, instance: Instance, pointer: Any, field: str) -> Any:
    value = builder.load(instance.address(builder, pointer, field))
    return _borrowed(context, builder, instance.fields[field], value)


def _set(context: Any, builder: Any, signature: Any, values: Any, field: str) -> None:
    instance, given = signature.args
    value = context.cast(builder, values[1], given, instance.fields[field])
    builder.store(value, instance.address(builder, values[0], field))


class _RefuseLossyAssignments(rewrites.Rewrite):
    """numba would round `self.total += 0.5` if total began as 0. Python would not."""

    def match(self, function: Any, block: Any, typemap: Any, calltypes: Any) -> bool:
        for assignment in block.find_insts(ir.SetAttr):
            if isinstance(instance := typemap[assignment.target.name], Instance):
                held = instance.fields[assignment.attr]
                given = types.unliteral(typemap[assignment.value.name])
                if not _is_scalar(held):
                    advice = "is replaced. Change it in place, or replace it in plan()."
                elif isinstance(given, types.Float) and given != held:
                    advice = f"begins as {held} and is later given {given}. Begin it as 0.0."
                elif isinstance(held, types.Boolean) and given != held:
                    advice = f"begins as a bool and is later given {given}."
                else:
                    continue
                raise errors.TypingError(f"self.{assignment.attr} {advice}", assignment.loc)
        return False


extending.infer_getattr(_Fields)
imputils.lower_getattr_generic(Instance)(_get)
imputils.lower_setattr_generic(Instance)(_set)
rewrites.register_rewrite("after-inference")(_RefuseLossyAssignments)
