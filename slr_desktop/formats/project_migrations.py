"""Brings the JSON of an earlier project format up to the current one."""

from collections.abc import Callable
from typing import Any

Json = dict[str, Any]


def migrated(manifest: Json, version: int) -> Json:
    try:
        for step in _STEPS[version - 1 :]:
            step(manifest)
    except (AttributeError, LookupError, TypeError) as error:
        raise ValueError(f"not in format {version}") from error
    return manifest


def _from_1(manifest: Json) -> None:
    if options := (manifest["source"] or {}).get("options"):
        options["totals"] = "keep" if options.pop("keep_totals", False) else None
    view = manifest["view"]
    # A recovery copy holds its view one level down.
    record = (view["view"] if "base" in view else view).get("import")
    if record:
        names = record.get("names", [])
        notes = [_note_from_1(text, names) for text in record.get("notes", [])]
        record["notes"] = notes + [_question_from_1(q, names) for q in record.pop("questions", [])]


def _note_from_1(text: str, names: list[str]) -> Json:
    """Format 1 kept only the sentence."""
    column = next((i for i, name in enumerate(names) if f"olumn “{name}”" in text), None)
    is_total = text.startswith("Left out") and ("total" in text or "summary" in text)
    choices = [{"label": "Put back", "change": {"totals": "keep"}}] if is_total else []
    return {"text": text, "column": column, "choices": choices}


def _question_from_1(question: Json, names: list[str]) -> Json:
    choices = [
        {
            "label": choice["label"].capitalize(),
            "change": {
                "columns": [
                    {"name": names[question["column"]], question["option"]: choice["value"]}
                ]
            },
        }
        for choice in question["choices"]
    ]
    text, column = question["message"], question["column"]
    return {"text": text, "column": column, "choices": choices, "level": "question"}


_STEPS: list[Callable[[Json], None]] = [_from_1]
