"""torchvision's own downloaders, pointed at small files of the same formats on loopback."""

import gzip
import hashlib
import io
import pickle
import struct
import tarfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from media import picture
from scipy.io import savemat
from torchvision import datasets

from shortlist.core import InputError
from shortlist.data.photos.images import load_image
from shortlist.models.example_photos import COLLECTIONS, example_photos


@pytest.fixture
def publish(tmp_path, monkeypatch):
    folder = tmp_path / "site"
    folder.mkdir()
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/"
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(datasets.FashionMNIST, "mirrors", [url])
        monkeypatch.setattr(datasets.CIFAR10, "url", url + datasets.CIFAR10.filename)
        monkeypatch.setattr(datasets.Flowers102, "_download_url_prefix", url)

        def put(name, data):
            (folder / name).write_bytes(data)
            return name, md5(data)

        yield put
        server.shutdown()


def md5(data):
    return hashlib.md5(data).hexdigest()


def tarred(files):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return data.getvalue()


def folders_and_sizes(key, folder):
    photos = example_photos(COLLECTIONS[key], folder)
    return [(photo.name.rpartition("/")[0], load_image(photo.read()).size) for photo in photos]


def test_fashion_mnist(publish, monkeypatch, tmp_path):
    images = gzip.compress(struct.pack(">4i", 2051, 2, 28, 28) + bytes(2 * 28 * 28))
    labels = gzip.compress(struct.pack(">2i", 2049, 2) + bytes([0, 9]))
    names = [name for name, _ in datasets.FashionMNIST.resources]
    files = [publish(name, images if "images" in name else labels) for name in names]
    monkeypatch.setattr(datasets.FashionMNIST, "resources", files)
    found = folders_and_sizes("fashion-mnist", tmp_path)
    assert found == [("T-shirt or top", (28, 28)), ("Ankle boot", (28, 28))]


def test_cifar_10(publish, monkeypatch, tmp_path):
    cifar = datasets.CIFAR10
    batch = pickle.dumps({"data": np.zeros((2, 3072), np.uint8), "labels": [1, 0]})
    meta = pickle.dumps({"label_names": ["cat", "dog"]})
    files = {f"{cifar.base_folder}/test_batch": batch, f"{cifar.base_folder}/batches.meta": meta}
    monkeypatch.setattr(cifar, "tgz_md5", publish(cifar.filename, tarred(files))[1])
    monkeypatch.setattr(cifar, "train_list", [])
    monkeypatch.setattr(cifar, "test_list", [["test_batch", md5(batch)]])
    monkeypatch.setattr(cifar, "meta", cifar.meta | {"md5": md5(meta)})
    assert folders_and_sizes("cifar-10", tmp_path) == [("dog", (32, 32)), ("cat", (32, 32))]


def test_flowers_102(publish, monkeypatch, tmp_path):
    def matlab(**arrays):
        data = io.BytesIO()
        savemat(data, arrays)
        return data.getvalue()

    photos = {f"jpg/image_{number:05d}.jpg": picture(number) for number in range(1, 5)}
    files = {
        "image": publish("102flowers.tgz", tarred(photos)),
        "label": publish("imagelabels.mat", matlab(labels=[1, 4, 4, 1])),
        "setid": publish("setid.mat", matlab(trnid=[1, 2], valid=[3, 4])),
    }
    monkeypatch.setattr(datasets.Flowers102, "_file_dict", files)
    names = [name for name, _ in folders_and_sizes("flowers-102", tmp_path)]
    assert names == ["pink primrose", "sweet pea", "sweet pea", "pink primrose"]


@pytest.mark.parametrize("key", COLLECTIONS)
def test_a_failed_download_gives_a_plain_message(publish, tmp_path, key):
    with pytest.raises(InputError, match="could not be downloaded"):
        example_photos(COLLECTIONS[key], tmp_path)
