"""Choosing a prior by name, or by its numbers."""

from dataclasses import astuple, fields, replace
from functools import partial
from typing import Any

import sdtcore as sdt
from dashboard import markup
from dashboard.controls.widgets import Control, menu, number
from dashboard.state import Store

_CUSTOM = "custom"
_NAMES = {
    "default": "Default (recommended)",
    "flat": "Flat (Okamoto’s paper)",
    "vague": "Vague (Okamoto’s Stan model)",
    "uniform-rates": "Uniform on the rates (Lee, 2008)",
    _CUSTOM: "Your own numbers",
}
_BOXES = {
    sdt.Normal: ("Mean", "SD"),
    sdt.LogNormal: ("Mean of log", "SD of log"),
    sdt.Uniform: ("From", "To"),
    sdt.EvidenceScaled: ("Spread", "Freedom"),
}
# Each family that a part can take, as it first appears.
_FAMILIES: dict[str, dict[str, Any]] = {
    "mu": {"Normal": sdt.Prior().mu, "Uniform": sdt.Uniform(-10, 10)},
    "sigma": {"Log-normal": sdt.Prior().sigma, "Uniform": sdt.Uniform(0, 5)},
    "criteria": {
        "Scaled to the evidence": sdt.EvidenceScaled(),
        "Normal about μ/2": sdt.Normal(0, 1),
        "Uniform": sdt.Uniform(-20, 20),
    },
}
_STUDY_LABELS = {
    "mu": "μ or d′",
    "bias": "Bias",
    "log_sigma": "log σ",
    "log_spread": "log spread of criteria",
    "log_gap": "SD of log gaps",
    "sd_mu": "Scale of SD(μ)",
    "sd_bias": "Scale of SD(bias)",
    "sd_log_sigma": "Scale of SD(log σ)",
    "sd_log_spread": "Scale of SD(log spread)",
    "sd_log_gap": "Scale of SD(log gaps)",
    "effect_ratio": "Ratio for effects",
    "lkj": "LKJ shape",
}


class TablePrior:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._name = menu("Prior", self._named, term="prior")
        self._parts: dict[str, tuple[Control, Control, Control]] = {
            part: (
                menu(label, partial(self._family_chosen, part), list(_FAMILIES[part])),
                number("", partial(self._edited, part), step=0.1),
                number("", partial(self._edited, part), step=0.1),
            )
            for part, label in (("mu", "μ or d′"), ("sigma", "σ"), ("criteria", "Criteria"))
        }
        self._rows = {
            part: markup.box("fields lead", *(control.widget for control in controls))
            for part, controls in self._parts.items()
        }
        self.layout = markup.box("stack")
        store.param.watch(self._follow, "changed")
        self._follow()

    def _follow(self, *_: object) -> None:
        store, name = self._store, self._store.prior.name
        names = [n for n in sdt.PRIORS if n != "uniform-rates" or store.categories == 2]
        self._name.show(name, options={_NAMES[n]: n for n in dict.fromkeys([*names, name])})
        rows = (row for part, row in self._rows.items() if part != "sigma" or store.unequal)
        markup.fill(self.layout, self._name.widget, *rows)
        for part, (family, *boxes) in self._parts.items():
            if f"prior {part}" in store.faults:
                continue
            value = getattr(store.prior, part)
            family.show(next(n for n, f in _FAMILIES[part].items() if type(f) is type(value)))
            for box, label, shown in zip(boxes, _BOXES[type(value)], astuple(value), strict=True):
                box.show(shown, label=label)

    def _named(self, name: str) -> None:
        if name != _CUSTOM:
            faults = {k: v for k, v in self._store.faults.items() if not k.startswith("prior")}
            self._store.param.update(prior=sdt.PRIORS[name], faults=faults)

    def _family_chosen(self, part: str, name: str) -> None:
        self._set(part, lambda: _FAMILIES[part][name])

    def _edited(self, part: str, _: object) -> None:
        family, *boxes = (control.widget.value for control in self._parts[part])
        self._set(part, lambda: type(_FAMILIES[part][family])(*boxes))

    def _set(self, part: str, build: Any) -> None:
        store = self._store
        store.amend("prior", lambda: replace(store.prior, **{part: build()}), f"prior {part}")


class StudyPrior:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._name = menu("Prior", self._named, term="prior")
        self._boxes: dict[str, list[Control]] = {}
        for field in fields(sdt.StudyPrior):
            label = _STUDY_LABELS[field.name]
            labels = (
                [f"{label}: mean", f"{label}: SD"]
                if isinstance(field.default, sdt.Normal)
                else [label]
            )
            self._boxes[field.name] = [number(text, self._edited, step=0.1) for text in labels]
        boxes = (box.widget for group in self._boxes.values() for box in group)
        self.layout = markup.box("stack", self._name.widget, markup.box("fields many", *boxes))
        store.param.watch(self._follow, "changed")
        self._follow()

    def _follow(self, *_: object) -> None:
        prior = self._store.study_prior
        names = dict.fromkeys([*sdt.STUDY_PRIORS, prior.name])
        self._name.show(prior.name, options={name.capitalize(): name for name in names})
        if "study_prior" not in self._store.faults:
            for name, boxes in self._boxes.items():
                value = getattr(prior, name)
                for box, shown in zip(boxes, astuple(value) if boxes[1:] else [value], strict=True):
                    box.show(shown)

    def _named(self, name: str) -> None:
        if name != _CUSTOM:
            self._store.amend("study_prior", lambda: sdt.STUDY_PRIORS[name])

    def _edited(self, _: object) -> None:
        def build() -> sdt.StudyPrior:
            typed = {name: [b.widget.value for b in boxes] for name, boxes in self._boxes.items()}
            values: Any = {name: sdt.Normal(*v) if v[1:] else v[0] for name, v in typed.items()}
            return sdt.StudyPrior(**values)

        self._store.amend("study_prior", build)
