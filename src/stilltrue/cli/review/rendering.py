"""A note's text on the terminal."""

from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import Markdown
from rich.segment import Segment

from stilltrue.wording import printable


class PrintableMarkdown(Markdown):
    """Rendering can make a control character of plain text, as it decodes `%1B` in an autolink."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for part in super().__rich_console__(console, options):
            for segment in [part] if isinstance(part, Segment) else console.render(part, options):
                yield segment._replace(text=printable(segment.text))
