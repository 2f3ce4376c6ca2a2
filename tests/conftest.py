import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def _own_cache(tmp_path_factory):
    """Tests neither read nor fill the user's cache of tables."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CONJLAB_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield
