"""The visible prose of a Markdown file, extracted from its HTML rendering."""

import re

from markdown_it import MarkdownIt

from ishara.engine.documents.markup.html import extract_html_text
from ishara.engine.documents.paragraphs import is_table_row

_FRONT_MATTER = re.compile(r"\A(---|\+\+\+) *\n[\w-]+ *[:=].*?\n(\1|\.\.\.) *\n", re.DOTALL)


def extract_markdown_text(source: str) -> str:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    tokens = parser.parse(_FRONT_MATTER.sub("", source))
    for opening, inline, closing in zip(tokens, tokens[1:], tokens[2:], strict=False):
        # Markdown would join the rows of pasted CSV or TSV into one paragraph.
        if opening.type == "paragraph_open" and _ends_with_table_rows(inline.content):
            opening.tag = closing.tag = "div"
            opening.attrSet("style", "white-space: pre")
    return extract_html_text(parser.renderer.render(tokens, parser.options, {}))


def _ends_with_table_rows(paragraph: str) -> bool:
    return all(map(is_table_row, paragraph.split("\n")[-2:]))
