"""The role that a column's name suggests."""

from sdtcore.readers import words
from sdtcore.readers.words import vocabulary

# Whole names, with spaces and punctuation removed.
_NAMES = {
    "stimulus": vocabulary(
        "stimulus stimuli stim truth groundtruth goldstandard referencestandard truestate actual "
        "signal target old present studied disease diseased isold issignal istarget ispresent "
        "isnew isnoise islure iscatch oldnew signalpresent targetpresent stimuluspresent "
        "stimpresent targetpresence stimulustype stimtype itemtype probetype status itemstatus "
        "stimulusclass stimid reiz 刺激"
    ),
    "response": vocabulary(
        "response responses resp answer answered choice decision judgment judgement key keys "
        "keypress keypressed responsekey respkey button buttonpressed report said yesno "
        "participantresponse subjectresponse antwort 反応 回答"
    ),
    "correct": vocabulary(
        "correct corr acc accuracy accurate iscorrect wascorrect responsecorrect korrekt 正誤"
    ),
    "confidence": vocabulary("confidence conf certainty sureness 確信度"),
    "rating": vocabulary("rating ratings rate score suspicion los likelihood 評定"),
    "count": vocabulary("count counts n freq frequency ntrials ncount 度数"),
    "condition": vocabulary(
        "condition conditions cond group treatment modality exp experiment bedingung gruppe 条件 群"
    ),
}
_PEOPLE = vocabulary(
    "participant participants subject subjects subj sub sbj ppt pp observer reader rater listener "
    "person pseudonym worker student vp vpn proband versuchsperson 被験者 参加者"
)
_ID_WORDS = vocabulary("id idx no nr num number code name index public private label")
_IDS = vocabulary("pid sid ppid prolificpid prolificid sonaid userid user ssid initials")
_LAST_WORDS = {"keys": "response", "resp": "response", "response": "response"} | dict.fromkeys(
    ("corr", "acc", "correct"), "correct"
)
_MEASURES = vocabulary("rt time times latency duration onset started stopped ms mean")

EXACT, LIKELY, POSSIBLE = 0, 1, 2


def role(name: str) -> tuple[str, int] | None:
    """The role and how sure the name is of it: EXACT, LIKELY or POSSIBLE."""
    parts = words.name_tokens(name)
    squashed = "".join(parts)
    # A sentence is prose, or a survey's question.
    if not 0 < len(parts) <= 6 or _MEASURES & set(parts):
        return None
    for option, names in _NAMES.items():
        if squashed in names:
            return option, EXACT
    if squashed in _IDS or any(
        squashed.startswith(person) and squashed.removeprefix(person) in {"", *_ID_WORDS}
        for person in _PEOPLE
    ):
        return "participant", EXACT
    if parts[0] in _PEOPLE and set(parts[1:]) <= _ID_WORDS:
        return "participant", LIKELY
    if squashed in {"id", "name", "code", "runid", "responseid"}:
        return "participant", POSSIBLE
    return _role_of_parts(parts, squashed)


def _role_of_parts(parts: list[str], squashed: str) -> tuple[str, int] | None:
    if is_answer_key(squashed):
        return "stimulus", POSSIBLE
    if _NAMES["confidence"] & set(parts):
        return "confidence", LIKELY
    if "rating" in parts:
        return "rating", LIKELY
    if parts[-1] in _LAST_WORDS:
        return _LAST_WORDS[parts[-1]], LIKELY
    if squashed.startswith(("say", "said", "respond")) or parts[0] in {"response", "resp"}:
        return "response", LIKELY
    stem = parts[:-1] if parts[-1] in _ID_WORDS else parts
    if stem and stem[-1] in {"condition", "cond", "group", "modality", "treatment"}:
        return "condition", LIKELY
    if squashed in {"type", "trialtype", "class", "label", "category", "item"}:
        return "stimulus", POSSIBLE
    return None


def is_answer_key(squashed: str) -> bool:
    """Whether a column, such as `corrAns`, holds the right answer and not the given one."""
    rest = squashed.removeprefix("expected").removeprefix("correct").removeprefix("corr")
    keyed = rest != squashed and rest in {"ans", "answer", "resp", "response", "key", "button"}
    return keyed or squashed.endswith("cresp")


def is_role(name: str) -> bool:
    """Whether a cell reads as a column's name and not as a value."""
    option, _ = role(name) or ("", 0)
    valued = words.answer(name) != words.UNKNOWN and not name.lower().startswith("is")
    return bool(option) and len(name) > 1 and not (valued and option == "stimulus")
