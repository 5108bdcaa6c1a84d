from collections import OrderedDict

import vurf_nb as vurf
from vurf_nb.models.backends.local import residency


def test_the_memory_budget_unloads_the_least_recently_used_model(monkeypatch):
    monkeypatch.setattr(residency, "_loaded", OrderedDict())
    loads = []
    with vurf.Session(memory_budget_mb=250).active():
        for key in "abacb":
            residency.resident(key, lambda key=key: loads.append(key), label=key, size_mb=100)
    assert (loads, residency.loaded()) == (list("abcb"), ["c", "b"])
