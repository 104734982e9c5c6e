"""The caller's own operator."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from ._context import Context, context_or_default
from ._eigen import EigenOptions
from ._library import lib
from ._operator import Operator, new_operator
from ._session import Options, Resource
from ._spinor import Form, Precision, Spinor

Apply = Callable[[Spinor, Spinor, bool], object]


class CustomOperator(Operator):
    """Gives the solvers and eigensolvers a linear operator M on spinors of both parities.

    apply: apply(x, out, adjoint) sets out = M x, or M† x. The two spinors are closed when it returns.
    positive: M is hermitian and positive, so CG needs no normal equations.
    lowest_precision: that `apply` accepts; it must accept all above it.
    """

    def __init__(
        self,
        apply: Apply,
        dims: Sequence[int],
        *,
        spins: int = 4,
        layers: int = 1,
        positive: bool = False,
        lowest_precision: Precision = "double",
        context: Context | None = None,
    ) -> None:
        if not callable(apply):
            raise TypeError(f"apply must be a function, not {type(apply).__name__}")
        context = context_or_default(context)
        session = context._session
        no_columns = Spinor(dims, 0, spins=spins, layers=layers, context=context)
        callback = _callback(context, apply)
        options = Options(
            "trefoil_custom_options", apply=callback, lowest_precision=lowest_precision, positive=positive
        )
        made = session.create(lib.trefoil_operator_create_custom, session.root, options, new_operator())
        self._adopt(context, made)
        self._callback = callback
        self._set_operand(no_columns.dims, Form(spins=no_columns.spins, layers=no_columns.layers))

    def _search_options(self, options: EigenOptions) -> EigenOptions:
        """The library learns the operator's shape from the vectors that a search begins with."""
        if options.get("start") is not None:
            return options
        start = self.spinor(max(options.get("block") or 1, 1))
        start.randomize(options.get("seed") or 0)
        return {**options, "start": start}


def _callback(context: Context, apply: Apply) -> Any:
    session = context._session

    def call(user: Any, out: Any, x: Any, adjoint: bool) -> bool:
        # The library's two handles are on its stack, so they and their views must not outlast this call.
        loan = [Resource(x, None, session), Resource(out, None, session)]
        try:
            session.takes_calls = True
            x, out = (Spinor._of(context, resource) for resource in loan)
            x._loan = out._loan = loan
            apply(x, out, adjoint)
        finally:
            session.end_loan(loan)
        return not session.stopping

    return session.callback("bool(void *, trefoil_spinor *, const trefoil_spinor *, bool)", call, error=False)
