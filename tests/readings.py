"""What a reading holds and says, as plain values."""

from slr_desktop.model.source import Level


def contents(reading):
    return {
        column.name: [
            None if value != value else column.labels[int(value)] if column.labels else value
            for value in column.values.tolist()
        ]
        for column in reading.table.columns
    }


def said(reading):
    return " ".join(note.text for note in reading.plan.notes)


def questions(reading):
    return [note for note in reading.plan.notes if note.level is Level.QUESTION]


def chosen(reading, label):
    """The options that the button with this label would set."""
    (change,) = {c.change for n in reading.plan.notes for c in n.choices if c.label == label}
    return change
