"""Render paragraphs, lists and tables in each supported document format."""

import zipfile
from email.message import EmailMessage
from io import BytesIO

# A block is a paragraph (str), a list (list of str) or a table (tuple of rows).
TEMPLATES = {  # paragraph, list, item, table, row, cell
    "html": (
        "<p>@</p>",
        "<ul>@</ul>",
        "<li>@</li>",
        "<table>@</table>",
        "<tr>@</tr>",
        "<td>@</td>",
    ),
    "docx": (
        "<w:p><w:r><w:t>@</w:t></w:r></w:p>",
        "@",
        '<w:p><w:pPr><w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr></w:pPr>'
        "<w:r><w:t>@</w:t></w:r></w:p>",
        "<w:tbl>@</w:tbl>",
        "<w:tr>@</w:tr>",
        "<w:tc><w:p><w:r><w:t>@</w:t></w:r></w:p></w:tc>",
    ),
    "odt": (
        "<text:p>@</text:p>",
        "<text:list>@</text:list>",
        "<text:list-item><text:p>@</text:p></text:list-item>",
        "<table:table>@</table:table>",
        "<table:table-row>@</table:table-row>",
        "<table:table-cell><text:p>@</text:p></table:table-cell>",
    ),
    "rtf": (
        r"\pard @\par ",
        "@",
        r"\pard{\listtext\bullet\tab}@\par ",
        "@",
        r"\trowd @\row ",
        r"\intbl @\cell ",
    ),
}
ODF_NAMESPACE_PREFIX = "urn:oasis:names:tc:opendocument:xmlns"


def render_markup(blocks, format_name):
    def wrap_texts(template_index, texts):
        return "".join(TEMPLATES[format_name][template_index].replace("@", text) for text in texts)

    def render_block(block):
        if isinstance(block, str):
            return wrap_texts(0, [block])
        if isinstance(block, list):
            return wrap_texts(1, [wrap_texts(2, block)])
        return wrap_texts(3, [wrap_texts(4, [wrap_texts(5, row) for row in block])])

    return "".join(map(render_block, blocks))


def render_text(blocks, delimiter):
    def render_block(block):
        if isinstance(block, str):
            return block
        if isinstance(block, list):
            return "\n".join(f"- {item}" for item in block)
        separator_rows = [["---"] * len(block[0])] if "|" in delimiter else []
        return "\n".join(map(delimiter.join, [block[0], *separator_rows, *block[1:]]))

    return "\n\n".join(map(render_block, blocks)).encode()


def render_package(part_name, xml):
    stream = BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(part_name, xml)
    return stream.getvalue()


def render_docx(blocks):
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    body = f"<w:body>{render_markup(blocks, 'docx')}</w:body>"
    return render_package(
        "word/document.xml", f'<w:document xmlns:w="{namespace}">{body}</w:document>'
    )


def render_odt(blocks):
    namespaces = " ".join(
        f'xmlns:{name}="{ODF_NAMESPACE_PREFIX}:{name}:1.0"' for name in ("office", "text", "table")
    )
    body = f"<office:body><office:text>{render_markup(blocks, 'odt')}</office:text></office:body>"
    return render_package(
        "content.xml", f"<office:document-content {namespaces}>{body}</office:document-content>"
    )


def render_rtf(blocks):
    markup = render_markup(blocks, "rtf")
    escaped = "".join(
        character if character.isascii() else rf"\u{ord(character)}?" for character in markup
    )
    return rf"{{\rtf1\ansi {escaped}}}".encode()


def render_mail(body, subtype):
    message = EmailMessage()
    message["From"], message["To"] = "writer@example.org", "reader@example.org"
    message.set_content(body, subtype)
    return message.as_bytes()


def render_pdf(blocks):
    """For Latin text only. A table has one space between cells, so only its cue can protect it."""
    lines = render_text(blocks, " ").decode().split("\n")
    stream = f"BT /F 10 Tf 14 TL 20 800 Td {''.join(f'({line}) Tj T* ' for line in lines)}ET"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Count 1/Kids[5 0 R]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
        f"<</Length {len(stream)}>>stream\n{stream}\nendstream",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 840]"
        "/Resources<</Font<</F 3 0 R>>>>/Contents 4 0 R>>",
    ]
    body = "".join(f"{index} 0 obj\n{text}\nendobj\n" for index, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


RENDERERS = {
    "csv.txt": lambda blocks: render_text(blocks, ","),
    "tsv.text": lambda blocks: render_text(blocks, "\t"),
    "md": lambda blocks: render_text(blocks, " | "),
    "html": lambda blocks: render_markup(blocks, "html").encode(),
    "docx": render_docx,
    "odt": render_odt,
    "rtf": render_rtf,
    "doc": render_rtf,
    "pdf": render_pdf,
    "eml": lambda blocks: render_mail(render_markup(blocks, "html"), "html"),
    "mbox": lambda blocks: (
        b"From writer@example.org Thu Jan  1 00:00:00 2026\n"
        + render_mail(render_text(blocks, ";").decode(), "plain")
    ),
}
