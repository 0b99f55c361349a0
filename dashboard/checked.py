"""The checks that have been run on each fit, which the Checks and Publish tabs share."""

import threading
from weakref import WeakKeyDictionary

from cachetools import LRUCache

import sdtcore as sdt
from dashboard.state import Result, Store

# Checks follow from the fit alone, so users who share a fit can share them. They go when it does.
_CHECKED: WeakKeyDictionary[sdt.Fit, LRUCache] = WeakKeyDictionary()
_INTERVALS_KEPT = 4
_LOCK = threading.Lock()


def publication_of(result: Result) -> sdt.export.Publication:
    with _LOCK:
        by_interval = _CHECKED.setdefault(result.fit, LRUCache(_INTERVALS_KEPT))
        checked = by_interval.setdefault(result.intervals, {})
    return sdt.export.Publication(result.fit, result.analysis, checked)


def is_current(publication: sdt.export.Publication | None, store: Store) -> bool:
    """Whether it is of the inputs shown. A fit can change while another tab is open."""
    if publication is None or store.status != "ready" or publication.fit is not store.result.fit:
        return False
    return (publication.analysis.level, publication.analysis.interval) == store.result.intervals
