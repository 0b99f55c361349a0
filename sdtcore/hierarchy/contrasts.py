"""The averages and differences of cells that a design invites."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from math import comb, prod

from sdtcore.hierarchy.design import Design, Levels, level_in_words
from sdtcore.wording import listing

# Past this many, each level is set against the first only.
MOST_CONTRASTS = 5_000
FAMILIES = {
    "sensitivity": ("sensitivity", "higher", "lower"),
    "bias": ("bias", "more conservative", "more liberal"),
    "sigma": ("the variability of signal evidence", "greater", "smaller"),
}
_TENSES = {False: ("is", "differs", "interact"), True: ("was", "differed", "interacted")}

# A weight for each of some cells, which are given by their position in the design.
Weights = tuple[tuple[int, float], ...]


@dataclass(frozen=True)
class Contrast:
    # For each factor compared, the labels A and B of "A - B".
    pairs: tuple[tuple[str, str], ...]
    factors: tuple[str, ...]
    # The levels at which other factors are held; empty if they are averaged over.
    given: str
    weights: Weights
    across_shared_noise: bool

    @property
    def kind(self) -> str:
        return "pairwise" if len(self.pairs) == 1 else "interaction"

    @property
    def label(self) -> str:
        return _label(self.pairs)

    def claim(self, family: str, side: int, past: bool = False) -> str:
        """In words. `side` is the sign of a clear difference, and 0 for an inconclusive one."""
        subject, more, less = FAMILIES[family]
        was, differed, interacted = _TENSES[past]
        if self.kind == "interaction":
            claim = f"{listing(self.factors)} {interacted} in {subject}, as {self.label}"
            return f"The factors {claim}" if side else f"It {was} inconclusive whether {claim}"
        a, b = (level_in_words(self.factors[0], label) for label in self.pairs[0])
        if side:
            return f"{subject.capitalize()} {was} {more if side > 0 else less} in {a} than in {b}"
        return f"It {was} inconclusive whether {subject} {differed} between {a} and {b}"

    def spellings(self) -> Iterator[tuple[str, int]]:
        """The label with its pairs in each direction, and the sign that this gives it."""
        for signs in product((1, -1), repeat=len(self.pairs)):
            pairs = [pair[::sign] for pair, sign in zip(self.pairs, signs, strict=True)]
            yield _label(pairs), prod(signs)


def averages(design: Design) -> dict[str, Weights]:
    """Each cell; with several factors, each level that misses no cell; and, as "", all cells."""
    chosen = {"": list(range(len(design.cells)))}
    for i, factor in enumerate(design.factors if len(design.factors) > 1 else ()):
        for level in factor.levels:
            if all(cell[i] != level for cell in design.missing):
                label = design.label(_alone(design, i, level))
                chosen[label] = [n for n, cell in enumerate(design.cells) if cell[i] == level]
    chosen |= {design.label(cell): [n] for n, cell in enumerate(design.cells)}
    return {label: tuple((n, 1 / len(cells)) for n in cells) for label, cells in chosen.items()}


def contrasts_of(design: Design) -> list[Contrast]:
    """Main effects, then interactions, then each factor's effect at each level of the others."""
    count = len(design.factors)
    every = prod(comb(len(f.levels), 2) + len(f.levels) for f in design.factors) <= MOST_CONTRASTS
    found: list[Contrast | None] = []
    simple: list[Contrast | None] = []
    for term in (t for size in range(count) for t in combinations(range(count), size + 1)):
        free = [(None,) if i in term else f.levels for i, f in enumerate(design.factors)]
        others = list(product(*free))
        for pairs in product(*(_pairs(design.factors[i].levels, every) for i in term)):
            compared = dict(zip(term, pairs, strict=True))
            found.append(_contrast(design, compared, others))
            if len(term) == 1 and count > 1:
                simple += [_contrast(design, compared, [held]) for held in others]
    return [contrast for contrast in found + simple if contrast]


def main_effects(contrasts: list[Contrast]) -> list[Contrast]:
    """With the interactions. The simple effects overlap these, so prose leaves them out."""
    return [contrast for contrast in contrasts if not contrast.given] or contrasts


def _pairs(levels: Levels, every: bool) -> list[tuple[str, str]]:
    """Later minus earlier, so that the first level in the data is the reference."""
    return [(b, a) for a, b in combinations(levels, 2) if every or a == levels[0]]


def _contrast(
    design: Design, compared: dict[int, tuple[str, str]], others: Sequence[tuple[str | None, ...]]
) -> Contrast | None:
    """Averaged over those of `others` at which no cell that it needs is missing."""
    blocks = []
    for held in others:
        choices = [
            zip(compared[i], (1, -1), strict=True) if level is None else [(level, 1)]
            for i, level in enumerate(held)
        ]
        corners = [tuple(zip(*corner, strict=True)) for corner in product(*choices)]
        if all(cell in design.positions for cell, _ in corners):
            blocks.append([(design.positions[cell], prod(signs)) for cell, signs in corners])
    if not blocks:
        return None
    fixed = others[0] if len(others) == 1 else (None,) * len(design.factors)
    labels = [
        [design.label((*fixed[:i], level, *fixed[i + 1 :])) for level in pair]
        for i, pair in compared.items()
    ]
    return Contrast(
        pairs=tuple((a, b) for a, b in labels),
        factors=tuple(design.factors[i].name for i in compared),
        given=design.label(fixed),
        weights=tuple((n, sign / len(blocks)) for block in blocks for n, sign in block),
        across_shared_noise=any(design.factors[i].shared_noise for i in compared),
    )


def _alone(design: Design, position: int, level: str) -> tuple[str | None, ...]:
    return tuple(level if i == position else None for i in range(len(design.factors)))


def _label(pairs: Sequence[tuple[str, ...]]) -> str:
    differences = [" - ".join(pair) for pair in pairs]
    return differences[0] if len(pairs) == 1 else " × ".join(f"({d})" for d in differences)
