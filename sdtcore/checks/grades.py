"""A Bayes factor for unequal over equal variance, in words."""

import math

# Jeffreys's grades, each with the Bayes factor at which it starts.
_GRADES = (("decisive", 100), ("very strong", 30), ("strong", 10), ("moderate", 3))
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def bayes_factor_text(log_factor: float, capped: bool = False) -> str:
    """In the direction that makes it at least 1. If `capped`, the factor is larger still."""
    name, size = "BF₁₀" if log_factor >= 0 else "BF₀₁", abs(log_factor) / math.log(10)
    if size < 4:
        return f"{name} {'>' if capped else '='} {10**size:,.{int(size < 1)}f}"
    leading, carry = f"{10 ** (size % 1):.1e}".split("e")
    return f"{name} = {leading} × 10{str(int(size) + int(carry)).translate(_SUPERSCRIPTS)}"


def grade(log_factor: float) -> tuple[str, str]:
    """The strength of the evidence, empty if it is inconclusive, and the model that it favours."""
    strength = next((word for word, start in _GRADES if abs(log_factor) > math.log(start)), "")
    return strength, "unequal" if log_factor > 0 else "equal"


def judged(log_factor: float, model: str, capped: bool = False) -> tuple[str, str, str]:
    """The verdict for a fit of this model, its status, and the finding for a paper."""
    (strength, favoured), stated = grade(log_factor), bayes_factor_text(log_factor, capped)
    if not strength:
        undecided = "not decide between equal and unequal variance"
        return f"The data do {undecided} ({stated}).", "neutral", f"did {undecided}, {stated}"
    evidence = f"{strength} evidence for {favoured} variance"
    verdict, status = f"There is {evidence} ({stated}).", "passed"
    if favoured == "unequal" and model == "equal":
        verdict, status = f"{verdict} Refit with the unequal-variance model.", "caution"
    elif favoured != model:
        verdict, status = f"{verdict} The simpler model would do.", "neutral"
    return verdict, status, f"gave {evidence}, {stated}"
