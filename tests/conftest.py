import matplotlib
import matplotlib.pyplot as plt
import pytest
from hypothesis import settings

from kmeans_lesson import iris_pca

matplotlib.use("agg")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=80, database=None)
settings.load_profile("seeded")


@pytest.fixture
def iris():
    return iris_pca()[["PCA1", "PCA2"]].to_numpy()


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")
