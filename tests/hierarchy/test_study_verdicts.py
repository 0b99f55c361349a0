import numpy as np

import sdtcore as sdt
from sdtcore.hierarchy import predictive_check


def test_gaussian_readers_on_a_long_scale_are_not_called_a_poor_fit():
    observer = sdt.Observer(1.5, 1, 0.75 + np.log(np.arange(1, 101) / np.arange(100, 0, -1)) / 1.5)
    p_values = []
    for study in range(3):
        tables = {f"R{i}": observer.simulate(30, seed=10 * study + i) for i in range(4)}
        rows = [
            sdt.Row(who, (), kind, getattr(t, kind))
            for who, t in tables.items()
            for kind in ("noise", "signal")
        ]
        fit = sdt.fit(sdt.Study(tuple(rows), tables["R0"].labels))
        p_values.append(predictive_check(fit).p_value)
    assert min(p_values) > 0.05


def test_the_sentence_finds_an_interaction_behind_two_null_main_effects():
    crossed = {("2", "50"): 0.5, ("2", "100"): 2, ("4", "50"): 2, ("4", "100"): 0.5}
    rows = [
        sdt.Row("P1", cell, kind, tuple(int(n) for n in np.rint(200 * shares)))
        for cell, d in crossed.items()
        for kind, shares in zip(
            ("noise", "signal"), sdt.Observer(d, 1, [d / 2]).probabilities, strict=True
        )
    ]
    sentence = sdt.fit(sdt.Study(tuple(rows), ("No", "Yes"), ("load", "soa"))).sentence()
    assert sentence.count("It is inconclusive whether sensitivity differs") == 2
    interaction = "(load=4 - load=2) × (soa=100 - soa=50)"
    assert f"The factors load and soa interact in sensitivity, as {interaction}" in sentence
    assert "All 3 main effects and interactions in bias are inconclusive" in sentence
