"""Placeholder. See views/base.py for a view's life cycle, views/result.py and views/method.py for
examples, markup.py and static/app.css for the look, controls/widgets.py for widgets, plot.py to draw a Chart and jobs.Latest for slow work.

`self.store.analyse(counts_or_study, tab="result")` hands data to the app. `store.result` (fit and
analysis) matches the inputs shown only while `store.status == "ready"`. Styles of your own go in
a stylesheet of your own under static/ (`stylesheets=["dashboard/static/NAME.css"]`).
"""

from dashboard import markup
from dashboard.state import Store
from dashboard.views.base import View


class ChecksView(View):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.layout = markup.box("stack")
