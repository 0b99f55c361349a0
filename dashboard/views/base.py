"""What every tab has in common."""

from typing import Any

from dashboard.state import Result, Store


class View:
    """Built when first opened, and brought up to date only while it is open.

    After each change the page fits, calls `prepare` in the same worker thread, and then calls
    `draw` on the event loop. Slower work belongs in a `jobs.Latest` of the view's own. Anything
    that shows a result sits in a box with the class "dims", which fades while it is out of date.
    """

    layout: Any
    # The `ViewState` values that `prepare` reads, from `result.analysis.view`.
    follows: tuple[str, ...] = ()
    # False for a view that is of use before any fit has finished.
    needs_result = True

    def __init__(self, store: Store) -> None:
        self.store = store

    def prepare(self, result: Result) -> Any:
        """Compute what `draw` needs. It must not touch a widget or the store."""

    def draw(self, prepared: Any) -> None:
        """Put what `prepare` returned on screen."""

    def pick_criterion(self, number: int | None) -> None:
        """A second click, or a click on nothing, clears the choice."""
        self.store.view.criterion = 0 if number in (None, self.store.view.criterion) else number
