"""One file for each tab."""

from dashboard.views.base import View
from dashboard.views.checks import ChecksView
from dashboard.views.importing import ImportView
from dashboard.views.method import MethodView
from dashboard.views.observer import ObserverView
from dashboard.views.participants import ParticipantsView
from dashboard.views.posterior import PosteriorView
from dashboard.views.publish import PublishView
from dashboard.views.replay import ReplayView
from dashboard.views.result import ResultView
from dashboard.views.study import StudyView

_VIEWS: dict[str, type[View]] = {
    "result": ResultView,
    "posterior": PosteriorView,
    "participants": ParticipantsView,
    "method": MethodView,
    "checks": ChecksView,
    "publish": PublishView,
    "import": ImportView,
    "replay": ReplayView,
    "observer": ObserverView,
}


def view_class(tab: str, study: bool) -> type[View]:
    return StudyView if study and tab == "result" else _VIEWS[tab]
