"""How the suite is spread over the cores."""

import os

import pytest

# A file runs on one worker, so a long one that started last would end alone.
LONG_FILES = [
    "web/test_page.py",
    "counted/test_counts.py",
    "service/test_refusals.py",
    "analysis/test_growth.py",
    "tests/test_examples.py",
]


def pytest_collection_modifyitems(items):
    def place(item):
        places = (at for at, name in enumerate(LONG_FILES) if item.path.match(name))
        return next(places, len(LONG_FILES))

    items.sort(key=place)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than the cores, since tests wait for leases, timeouts and one another's kernels."""
    return (os.cpu_count() or 1) + 1
