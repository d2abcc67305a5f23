import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from project_samples import full_project, noisy_project, table_facts

from slr_desktop.formats.project.recovery import PATCH, Journal, WorkName, find_copy, recover
from slr_desktop.formats.writing import WriteError
from slr_desktop.model.document import Document
from slr_desktop.model.steps import ChangeSettings, DeleteRows, Edit, InsertRows, PutCells, SetMark
from slr_desktop.model.table import Column, Kind, as_rows

ORIGIN = WorkName("Doses", Path("doses.slr"))


class Work:
    def __init__(self, folder, project):
        self.folder, self.document = folder, Document(project.table, project.settings)
        self.journal = Journal(folder, self.document)
        self.undo = []

    def edit(self, *steps):
        self.undo.append(self.apply(Edit("Edit", steps)))

    def apply(self, edit):
        inverse = self.document.apply(edit)
        self.journal.note(edit)
        return inverse

    def move(self, row, value):
        self.edit(PutCells(1, as_rows(row), Column("", np.array([value]), entered={0: 1.0})))

    def prepare(self):
        return self.journal.prepare(ORIGIN, {"tab": 2})

    def state(self):
        return table_facts(self.document.table), self.document.settings


def recovered(folder):
    project = recover(folder)
    return table_facts(project.table), project.settings


def act(work, action, number):
    table = work.document.table
    rows = as_rows(number % len(table))
    if action == "move":
        work.move(int(rows[0]), number + 0.5)
    elif action == "label":
        work.edit(PutCells(2, rows, Column("", np.zeros(1), Kind.TEXT, labels=[str(number % 3)])))
    elif action == "exclude":
        work.edit(SetMark("excluded", rows, True))
    elif action == "insert":
        work.edit(InsertRows(rows, table.blank(1)))
    elif action == "delete" and len(table) > 1:
        work.edit(DeleteRows(rows))
    elif action == "level":
        work.edit(ChangeSettings(replace(work.document.settings, level=1 / (number + 2))))
    elif action == "undo" and work.undo:
        work.apply(work.undo.pop())


ACTIONS = ["move", "label", "exclude", "insert", "delete", "level", "undo"]
EDITS = st.lists(st.tuples(st.sampled_from(ACTIONS), st.integers(0, 9)), max_size=3)


@given(st.lists(st.tuples(EDITS, EDITS), min_size=1, max_size=5))
@settings(max_examples=40, deadline=None)
def test_a_snapshot_is_always_a_state_that_the_work_was_in(tmp_path_factory, rounds):
    work, kept = Work(tmp_path_factory.mktemp("recovery"), full_project()), None
    for before, meanwhile in [*rounds, ([], [])]:
        for edit in before:
            act(work, *edit)
        state, write = work.state(), work.prepare()
        for edit in meanwhile:
            act(work, *edit)
        if write():
            kept = state
        assert (find_copy(work.folder) and recovered(work.folder)) == kept
    assert kept == work.state()
    assert len(list(work.folder.iterdir())) == 2


def test_a_drag_does_not_rewrite_the_table(tmp_path):
    work = Work(tmp_path, noisy_project(200_000))
    assert work.prepare()()
    (base,) = tmp_path.glob("base-*")
    written = base.stat().st_mtime_ns
    work.move(123_456, 9.0)
    assert work.prepare()()
    assert base.stat().st_mtime_ns == written
    assert (tmp_path / PATCH).stat().st_size < base.stat().st_size / 100
    assert recovered(tmp_path) == work.state()
    assert find_copy(tmp_path).origin == ORIGIN
    assert recover(tmp_path).view == {"tab": 2}


def test_a_failed_write_is_made_up_for_by_the_next(tmp_path):
    work = Work(tmp_path / "blocked" / "copy", full_project())
    (tmp_path / "blocked").touch()
    with pytest.raises(WriteError):
        work.prepare()()
    (tmp_path / "blocked").unlink()
    assert work.prepare()()
    assert recovered(work.folder) == work.state()


def test_a_patch_that_is_cut_short_or_has_no_base_is_not_offered(tmp_path):
    Work(tmp_path, full_project()).prepare()()
    whole = (tmp_path / PATCH).read_bytes()
    (tmp_path / PATCH).write_bytes(whole[:-1])
    assert find_copy(tmp_path) is None
    (tmp_path / PATCH).write_bytes(whole)
    next(tmp_path.glob("base-*")).unlink()
    assert find_copy(tmp_path) is None


# One thread writes snapshots while another keeps setting the first and last row to one new value.
RACE = """
import itertools, sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
import numpy as np
from project_samples import noisy_project
from slr_desktop.formats.project.recovery import Journal, WorkName
from slr_desktop.model.document import Document
from slr_desktop.model.steps import *

document = Document(noisy_project(100_000).table)
journal, pool, writing = Journal(Path(sys.argv[1]), document), ThreadPoolExecutor(1), None
for count in itertools.count():
    ends, cells = np.array([0, len(document.table) - 1]), Column("", np.full(2, float(count)))
    steps = [PutCells(0, ends, cells), PutCells(1, ends, cells)]
    if count % 200 == 199:
        steps.append(DeleteRows(np.array([1])))
    document.apply(edit := Edit("Edit", tuple(steps)))
    journal.note(edit)
    if writing is None or writing.done():
        if writing and writing.result():
            print(prepared, flush=True)
        prepared, writing = count, pool.submit(journal.prepare(WorkName(""), {}))
"""


@pytest.mark.parametrize("snapshots", [1, 12])
def test_a_kill_among_edits_leaves_a_whole_snapshot(tmp_path, snapshots):
    command, tests = [sys.executable, "-c", RACE, tmp_path], Path(__file__).parents[1]
    with subprocess.Popen(command, cwd=tests, stdout=subprocess.PIPE) as child:
        try:
            confirmed = [int(child.stdout.readline()) for _ in range(snapshots)]
        finally:
            child.kill()
    corners = {column.values[row] for column in recover(tmp_path).table.columns for row in (0, -1)}
    assert len(corners) == 1
    assert corners.pop() >= confirmed[-1]
