import threading
from itertools import count

import pytest

from vidstyle import Report
from vidstyle.jobs.pipeline import DEPTH, Pipeline

any_threads = pytest.mark.parametrize("helpers", [0, 1, 4])


def relayed(helpers, items, write, change=lambda item: item):
    with Pipeline(Report(), helpers) as pipeline:
        changed = pipeline.ahead(map(change, pipeline.ahead(iter(items), "decode")))
        pipeline.behind(write, changed, "encode")


@any_threads
@pytest.mark.parametrize("length", [0, 1, 500])
def test_every_item_comes_through_in_order(helpers, length):
    written = []
    relayed(helpers, range(length), written.append, lambda item: 2 * item)
    assert written == list(range(0, 2 * length, 2))


@any_threads
def test_reading_never_runs_far_ahead_of_writing(helpers):
    read, leads = [], []
    relayed(helpers, (read.append(item) or item for item in range(300)), lambda item: leads.append(len(read) - item))
    assert max(leads) <= 3 * (DEPTH + 1)


@any_threads
@pytest.mark.parametrize("stage", ["read", "change", "write"])
def test_an_error_in_any_stage_reaches_the_caller_and_stops_the_rest(helpers, stage):
    def step(name):
        return lambda item: 1 // (item - 20) if name == stage else item

    before = threading.active_count()
    with pytest.raises(ZeroDivisionError):
        relayed(helpers, map(step("read"), count()), step("write"), step("change"))
    assert threading.active_count() <= before
