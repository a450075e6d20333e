"""Taking in NumPy arrays, torch tensors and pandas frames, without importing either library."""

from typing import Any

from shortlist.core.errors import InputError

_ROLES = {"id": "ids", "label": "labels", "group": "groups"}


def untensored(values: Any) -> Any:
    """A torch tensor as an array, wherever it lives and whatever its type. Others pass through."""
    if not hasattr(values, "detach"):
        return values
    tensor = values.detach().cpu()
    half = tensor.is_floating_point() and tensor.element_size() < 4
    return (tensor.float() if half else tensor).numpy()


def unframed(values: Any) -> tuple[Any, dict[str, Any]]:
    """A frame's class columns as an array, and what its header, index and other columns say."""
    if not hasattr(values, "iloc") or values.ndim != 2:
        return values, {}
    roles = [_ROLES.get(str(name).casefold()) for name in values.columns]
    described = {role: values.iloc[:, at] for at, role in enumerate(roles) if role}
    # Row numbers are no ids: a random draw keyed by them would change with the batch.
    if values.index.dtype.kind not in "iu" or values.index.name is not None:
        described.setdefault("ids", values.index.to_flat_index())
    rest = values.loc[:, [role is None for role in roles]]
    is_number = [dtype.kind in "fiub" for dtype in rest.dtypes]
    scores = rest.loc[:, is_number]
    described["own_columns"] = dict(rest.loc[:, [not each for each in is_number]].items())
    if scores.shape[1] < 2 and described["own_columns"]:
        raise InputError(
            f"The column “{next(iter(described['own_columns']))}” is not numbers. Give a column of "
            "numbers for each class."
        )
    single = all(dtype.kind == "f" and dtype.itemsize <= 4 for dtype in scores.dtypes)
    matrix = scores.to_numpy("float32" if single else "float64", na_value=float("nan"))
    return matrix.copy(), described | {"classes": scores.columns.to_flat_index()}
