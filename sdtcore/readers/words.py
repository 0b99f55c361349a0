"""What the words in a lab's files mean."""

import math
import re
import unicodedata
from collections.abc import Iterable

NOISE, SIGNAL, UNKNOWN = 0, 1, -1


def vocabulary(text: str) -> frozenset[str]:
    return frozenset(text.split())


SIGNAL_WORDS = vocabulary(
    "signal signals old target targets present studied diseased abnormal malignant guilty "
    "changed change alt シグナル 信号 旧"
)
NOISE_WORDS = vocabulary(
    "noise new lure lures foil foils distractor distractors distracter distracters absent catch "
    "unstudied novel nontarget nontargets nonsignal nosignal nochange unchanged healthy normal "
    "nondiseased benign innocent neu ノイズ 雑音 新"
)
YES_WORDS = vocabulary("yes true seen detected positive ja oui wahr vrai はい あり")
NO_WORDS = vocabulary("no false unseen undetected negative nein non falsch faux いいえ なし")
MISSING = vocabulary("na n/a nan none null nil undefined <na> #n/a #null! missing . - -- ? [] –")
NO_ANSWER = MISSING | {"timeout", "time out", "no response", "noresponse", "no_response", "nr"}
TOTALS = vocabulary("total totals sum sums subtotal overall mean average sd summe gesamt 合計 計")

# (stimulus, answer) for each usual spelling of an outcome, with spaces and punctuation removed.
OUTCOMES = {
    spelling: outcome
    for outcome, spellings in {
        (SIGNAL, 1): "hit hits h ht tp truepositive truepositives",
        (SIGNAL, 0): "miss misses m mi fn falsenegative falsenegatives omission omissions",
        (NOISE, 1): "fa fas f falsealarm falsealarms fp falsepositive falsepositives",
        (NOISE, 0): "cr crs correctrejection correctrejections correctreject correctrejects "
        "corrrej correj correctrej tn truenegative truenegatives correctnegative correctnegatives",
    }.items()
    for spelling in spellings.split()
}

_STRENGTHS = {
    word: strength
    for strength, words in {
        1: "guess guessing guessed maybe possibly possible perhaps low slightly",
        2: "unsure uncertain",
        3: "probably probable likely medium moderate moderately mid somewhat fairly",
        5: "sure surely certain certainly confident high definitely definite",
    }.items()
    for word in words.split()
}
_PLAIN_STRENGTH = 4
_INTENSIFIERS = {"very": 1, "absolutely": 2, "completely": 2, "extremely": 2, "almost": -0.5}
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d{1,2})?", re.ASCII)


def cleaned(cell: str) -> str:
    """The cell without stray spaces, and `1` for `1.0`. `1.000` may be a thousand, and stays."""
    text = unicodedata.normalize("NFC", cell).strip()
    whole = re.fullmatch(r"([+-]?\d+)[.,](0|00|0{4,})", text)
    return whole[1] if whole else text


def folded(text: str) -> str:
    """One spelling for text that differs only in case, width or spacing."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("−", "-").split())


def spelling(text: str) -> str:
    """What a name is compared by. Unlike a `key`, it keeps `007` apart from `7`."""
    return re.sub(r"(?<=[^\W\d])\.$", "", folded(text))


def number(text: str) -> float | None:
    plain = folded(text)
    if not _NUMBER.fullmatch(plain):
        return None
    value = float(plain.replace(",", "."))
    return value if math.isfinite(value) else None


def key(text: str) -> str:
    """What a code is compared by: `1,0` is `1`, and PsychoPy's `['j']` is `j`."""
    plain = re.sub(r"^\[['\"]?([^'\"]+)['\"]?\]$", r"\1", folded(text))
    value = number(plain)
    return spelling(plain) if value is None else f"{value + 0:.12g}"


def tokens(text: str) -> list[str]:
    """The words and numbers in a name: `OLD_3new` is old, 3, new."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", text[:200])
    return re.findall(r"\d+|[^\W\d_]+", folded(spaced))


def name_tokens(name: str) -> list[str]:
    """The words in a column's name, without a unit or legend in brackets."""
    return tokens(re.sub(r"[(\[（].*", "", name[:200])) or tokens(name)


def is_blank(text: str) -> bool:
    return not text or key(text) in NO_ANSWER


def is_total(text: str) -> bool:
    words = set(tokens(text))
    return bool(words & TOTALS) and words <= TOTALS | {"grand", "row", "column", "n", "trials"}


def side(text: str) -> int:
    """Whether a label, such as “sure old” or “no target”, names signal or noise."""
    words = set(tokens(text))
    signal, noise = words & SIGNAL_WORDS, words & NOISE_WORDS
    if signal and words & {"no", "non", "not", "without", "absent"} and "present" not in signal:
        return NOISE
    if signal and noise:
        return SIGNAL if (signal, noise) == ({"signal"}, {"noise"}) else UNKNOWN
    if signal:
        return NOISE if words & {"no", "non", "not"} else SIGNAL
    if noise:
        return SIGNAL if words & {"no", "non", "not"} else NOISE
    return UNKNOWN


def answer(text: str) -> int:
    """Like `side`, for labels that may also say yes or no."""
    words = set(tokens(text))
    yes, no = bool(words & YES_WORDS), bool(words & NO_WORDS)
    if side(text) != UNKNOWN or yes == no:
        return side(text)
    return NOISE if no or "not" in words else SIGNAL


def outcome(text: str) -> tuple[int, int] | None:
    """The stimulus and answer of a hit, miss, false alarm or correct rejection."""
    counted = {"n", "no", "num", "number", "of", "count", "counts", "total", "sum", "freq"}
    squashed = "".join(word for word in name_tokens(text) if word not in counted)
    return OUTCOMES.get(squashed) or OUTCOMES.get(squashed.removeprefix("n"))


def strength(text: str) -> float | None:
    """How sure a label sounds; None if it has a word that this list cannot place."""
    words = tokens(text)
    neutral = SIGNAL_WORDS | NOISE_WORDS | YES_WORDS | NO_WORDS | {"confidence", "conf", "said"}
    words = [word for word in words if word not in neutral]
    if "not" in words and side(text) == UNKNOWN:
        return 1 if "all" in words else _STRENGTHS["unsure"]
    if not set(words) <= _STRENGTHS.keys() | _INTENSIFIERS.keys() | {"not"}:
        return None
    base = min((_STRENGTHS[w] for w in words if w in _STRENGTHS), default=_PLAIN_STRENGTH)
    extra = sum(_INTENSIFIERS.get(word, 0) for word in words)
    return base + extra / 4 * (1 if base > 2 else -1)


def quoted(values: str | Iterable[str], most: int = 8) -> str:
    """One value, or a short list of them, for a message."""
    items = [values] if isinstance(values, str) else list(values)
    shown = ", ".join(f"“{item[:60]}”" for item in items[:most])
    return shown + (f" and {len(items) - most:,} more" if len(items) > most else "")
