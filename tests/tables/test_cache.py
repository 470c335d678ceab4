import hashlib
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from metricbench.data.catalogue import download as cache
from metricbench.data.catalogue.recipe import Source
from metricbench.errors import InputError

CONTENT = b"1,a\n2,b\n"
SOURCE = Source(wheel="toy==1.0", member="toy/toy.csv", sha256=hashlib.sha256(CONTENT).hexdigest())


@pytest.fixture
def wheel(tmp_path, monkeypatch):
    """A wheel that is all pip can see, and an empty cache."""
    path = tmp_path / "toy-1.0-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("toy/toy.csv", CONTENT)
        archive.writestr(
            "toy-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: toy\nVersion: 1.0\n"
        )
        archive.writestr("toy-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any\n")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    monkeypatch.setenv("METRICBENCH_CACHE", str(tmp_path / "cache"))
    return path


def test_parallel_jobs_download_once_and_later_ones_need_no_source(wheel, monkeypatch):
    download, downloads = cache._download, []
    monkeypatch.setattr(cache, "_download", lambda source: downloads.append(1) or download(source))
    with ThreadPoolExecutor(4) as pool:
        paths = set(pool.map(lambda _: cache.fetch("toy", SOURCE), range(4)))
    wheel.unlink()
    assert paths == {cache.fetch("toy", SOURCE)}
    assert (len(downloads), paths.pop().read_bytes()) == (1, CONTENT)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"wheel": "toy==2.0"}, "pip could not download toy==2.0"),
        ({"sha256": "0" * 64}, "wrong checksum"),
        ({"member": "toy/other.csv"}, "does not have the file"),
    ],
)
def test_a_failure_names_the_set_and_the_remedy_and_leaves_nothing(wheel, change, cause):
    with pytest.raises(InputError, match=f"data set 'toy'.*{cause}.*by hand.*cache") as error:
        cache.fetch("toy", SOURCE.model_copy(update=change))
    assert "\n" not in str(error.value)
    assert not list(cache.cache_folder().glob("*"))


def test_a_file_supplied_by_hand_is_used_and_checked(wheel):
    wheel.unlink()
    cache.cache_folder().mkdir()
    (cache.cache_folder() / "toy.csv").write_bytes(CONTENT)
    assert cache.fetch("toy", SOURCE).read_bytes() == CONTENT
    (cache.cache_folder() / "toy.csv").write_bytes(CONTENT[:-1])
    with pytest.raises(InputError, match="delete it"):
        cache.fetch("toy", SOURCE)
