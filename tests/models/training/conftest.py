import pytest


@pytest.fixture(params=["float32", "bfloat16"])
def precision(request, monkeypatch):
    """The type that models are loaded in, whatever this processor does natively. Emulated, bfloat16 is slow."""
    import torch

    dtype = getattr(torch, request.param)
    monkeypatch.setattr("voirdire.models.backends.local.loading.best_dtype", lambda _: dtype)
    return dtype
