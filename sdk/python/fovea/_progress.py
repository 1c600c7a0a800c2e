"""Notes and a progress bar, for a notebook, a terminal or a log."""

import html
import shutil
import sys
import time
from typing import Any

WIDTH = 20
SECONDS_BETWEEN_LINES = 10


def _in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


class Progress:
    def __init__(self) -> None:
        self._notebook = _in_notebook()
        self._display: Any = None
        self._bar_visible = False
        self._last_line = time.monotonic()

    def note(self, text: str) -> None:
        self.clear_line()
        # A notebook paints the standard error red.
        print(text, file=sys.stdout if self._notebook else sys.stderr, flush=True)

    def show(self, done: int, total: int, text: str) -> None:
        if self._notebook:
            self._draw_html(f'<progress value="{done}" max="{max(total, 1)}"></progress> {html.escape(text)}')
        elif sys.stderr.isatty():
            filled = min(WIDTH * done // total, WIDTH) if total else 0
            line = f"{'█' * filled:░<{WIDTH}} {text}"[: shutil.get_terminal_size().columns - 1]
            print(f"\r{line}\x1b[K", end="", file=sys.stderr, flush=True)
            self._bar_visible = True
        elif time.monotonic() - self._last_line > SECONDS_BETWEEN_LINES:
            self._last_line = time.monotonic()
            self.note(text)

    def clear_line(self) -> None:
        """Makes room for other output in a terminal."""
        if self._bar_visible:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
        self._bar_visible = False

    def clear(self) -> None:
        self.clear_line()
        if self._display is not None:
            self._draw_html("")

    def _draw_html(self, markup: str) -> None:
        if self._display is None:
            from IPython.display import display

            self._display = display({"text/html": markup}, raw=True, display_id=True)
        else:
            self._display.update({"text/html": markup}, raw=True)
