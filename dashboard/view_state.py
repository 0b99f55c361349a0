"""What the page is showing, as opposed to what it computes. A link carries it too."""

from collections.abc import Mapping
from typing import Any

import param

import sdtcore as sdt

# Each tab's title, and the data it applies to.
TABS = {
    "result": ("Result", "any"),
    "posterior": ("Posterior", "table"),
    "participants": ("Participants", "study"),
    "method": ("Method", "any"),
    "checks": ("Checks", "any"),
    "publish": ("Publish", "any"),
    "import": ("Import files", "any"),
    "replay": ("Step by step", "table"),
    "observer": ("Observer", "table"),
}


class ViewState(param.Parameterized):
    """Links leave out values that are at their defaults, so the defaults must not change."""

    tab: Any = param.Selector(objects=list(TABS))
    criterion = param.Integer(0, bounds=(0, sdt.limits.CATEGORIES), doc="The picked one; 0 is none")
    quantity = param.String("", doc="The summary row or measure on view; empty for the usual one")
    cell = param.String("", doc="The condition whose participants are shown; empty for the first")
    participant = param.String("")
    parameter = param.String("", doc="The one whose trace is shown")
    window: Any = param.Selector(objects=[0, 200, 2000], doc="Iterations in the trace; 0 is all")
    width_factor = param.Number(1.0, bounds=(0.001, 1000))
    step = param.Integer(0, bounds=(0, 10_000), doc="Proposals replayed so far")
    true_mu = param.Number(1.5, bounds=(-2, 5))
    true_sigma = param.Number(1.0, bounds=(0.3, 3))
    true_criteria = param.List([0.75], item_type=(int, float), bounds=(1, 7))
    trials = param.Integer(100, bounds=(4, 100_000))
    sample = param.Integer(0, bounds=(0, None), doc="The seed of the last simulated table")

    def changed(self) -> dict[str, Any]:
        """The values that differ from a new page's."""
        values = self.param.values()
        return {k: v for k, v in values.items() if k != "name" and v != self.param[k].default}

    @classmethod
    def checked(cls, saved: Mapping[str, Any]) -> dict[str, Any]:
        """Every value, given those saved by `changed`."""
        fresh = cls()
        for name, value in saved.items():
            try:
                if name == "name" or name not in fresh.param:
                    raise ValueError
                setattr(fresh, name, value)
                if not all(abs(k) <= 10 for k in fresh.true_criteria):
                    raise ValueError
            except (TypeError, ValueError):
                raise sdt.DataError(
                    f"This analysis has been edited: its view setting “{name:.40}” is not valid."
                ) from None
        return {k: v for k, v in fresh.param.values().items() if k != "name"}
