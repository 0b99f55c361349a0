"""A repair to Panel 1.9, the last version for Python 3.11. Later ones do not need it.

An update that is queued while another is being sent stays in Panel's queue until the user's next
action, because the first sender clears a flag without which the second gives up.
"""

from typing import Any

from panel.io import document

_panel: Any = document


def repair() -> None:
    if not hasattr(_panel, "_WRITE_MSGS"):
        return
    send = _panel._dispatch_msgs

    async def send_whatever_waits(doc: Any) -> None:
        if _panel._WRITE_MSGS.get(doc):
            _panel._WRITE_BLOCK[doc] = True
        await send(doc)

    _panel._dispatch_msgs = send_whatever_waits
