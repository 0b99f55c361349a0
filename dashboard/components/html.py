"""HTML that changes often."""

import param
from panel.custom import JSComponent


class Html(JSComponent):
    """Panel's HTML pane lays out every plot on the page again when its text changes."""

    object = param.String("")
    margin = param.Parameter(0)

    _esm = "html.js"
