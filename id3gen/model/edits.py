"""Replacements that turn a column's own spelling into a plain one. Every language can make them."""

Edit = tuple[str, str]
"""A text, and the text that takes its place. The second is never the longer, so C can edit in place."""


def edited(text: str, edits: tuple[Edit, ...]) -> str:
    for old, new in edits:
        text = text.replace(old, new)
    return text.strip(" ")
