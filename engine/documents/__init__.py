"""Text extraction from document files, and export to docx.

`registry.read_document` is the entry point: it selects a `DocumentFormat` and runs its parser in
the worker process of `isolation`. Every parser produces one paragraph per line, with tables and
lists in the form that `structure` defines.

This module imports nothing, because importing the parsers takes about 100 ms.
"""
