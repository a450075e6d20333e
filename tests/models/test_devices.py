import json
import sqlite3
import threading
import time
from contextlib import closing
from pathlib import Path, PureWindowsPath

import numpy as np
import pytest
import torch
from media import flora, save_dinov2_model, write_files
from safetensors.torch import load_file, save_file

import shortlist
from shortlist.core import InputError
from shortlist.data.photos.pictures import sqlite_address
from shortlist.models import devices
from shortlist.models.classifier import load_backbone
from shortlist.models.devices import PRECISION_VARIABLE
from shortlist.models.encoder import Encoder
from shortlist.models.network import Network


@pytest.fixture
def listed(monkeypatch):
    def devices_(cuda=False, mps=False):
        monkeypatch.setattr("torch.cuda.is_available", lambda: cuda)
        monkeypatch.setattr("torch.backends.mps.is_available", lambda: mps)

    monkeypatch.setattr(devices, "_passed_over", set())
    monkeypatch.setenv(devices.DEVICE_VARIABLE, "auto")
    return devices_


@pytest.mark.parametrize(
    ("cuda", "mps", "chosen"), [(True, True, "cuda"), (False, True, "mps"), (False, False, "cpu")]
)
def test_a_gpu_is_preferred_unless_the_cpu_is(listed, monkeypatch, cuda, mps, chosen):
    listed(cuda, mps)
    monkeypatch.setattr(devices, "fault_of", lambda device: "")
    assert (devices.choose_device(), devices.choose_device("cpu")) == (chosen, "cpu")
    devices.prefer_device("cpu")
    assert devices.choose_device() == "cpu"
    if not cuda:
        with pytest.raises(InputError, match="no cuda device"):
            devices.choose_device("cuda")


def test_a_gpu_that_is_listed_but_fails_is_passed_over_with_a_notice(listed):
    broken = "mps" if torch.cuda.is_available() else "cuda"
    listed(**{broken: True})
    assert devices.fault_of("cpu") == ""
    assert devices.describe_device(devices.choose_device()).startswith("CPU, since the")
    with pytest.raises(InputError, match=r"does not work with this version.*Use the CPU"):
        devices.choose_device(broken)


def test_gpus_have_one_user_at_a_time_and_no_tf32():
    before, inside, seen = torch.backends.cudnn.conv.fp32_precision, [], []

    def work():
        with devices.using("mps"):
            inside.append(1)
            time.sleep(0.01)
            seen.append((len(inside), torch.backends.cudnn.conv.fp32_precision))
            inside.pop()

    threads = [threading.Thread(target=work) for _ in range(4)]
    for step in threading.Thread.start, threading.Thread.join:
        list(map(step, threads))
    assert seen == [(1, "ieee")] * 4
    assert torch.backends.cudnn.conv.fp32_precision == before == "tf32"


@pytest.mark.parametrize(
    "error",
    [torch.OutOfMemoryError(), RuntimeError("MPS backend out of memory (MPS allocated: 9 GB)")],
)
def test_the_batch_is_halved_when_memory_runs_out(error):
    class Small(torch.nn.Module):
        room = 3

        def forward(self, batch):
            if len(batch) > self.room:
                raise error
            return batch.mean(dim=(2, 3))

    module = Small()
    encoder = Encoder(Network(module, None), "cpu", "")
    photos = [torch.full((3, 2, 2), float(shade)) for shade in range(11)]
    assert encoder.features(photos)[:, 0].tolist() == list(range(11))
    assert encoder.batch_size == 2
    module.room = 0
    with pytest.raises(InputError, match="too little memory"):
        encoder.features(photos)


def test_bfloat16_gives_nearly_the_same_features_and_its_own_cache(tmp_path, monkeypatch):
    folder = save_dinov2_model(tmp_path / "dino")
    exact = load_backbone("", folder, "cpu", layered=True)
    monkeypatch.setenv(PRECISION_VARIABLE, "bfloat16")
    quick, format_1 = (
        load_backbone("", folder, "cpu", layered=layered) for layered in (True, False)
    )
    assert 0 < np.linalg.norm(quick.probe() - exact.probe()) < 0.03 * np.linalg.norm(exact.probe())
    assert (quick.key == exact.key, quick.cache_key == exact.cache_key) == (True, False)
    assert format_1.cache_key == format_1.key


@pytest.mark.parametrize("change", ["missing", "spare"])
def test_timm_weights_must_fit_their_architecture(tiny_model, tmp_path, change):
    weights = load_file(Path(tiny_model, "model.safetensors"))
    if change == "missing":
        weights = {key: value for key, value in weights.items() if "stages.2" not in key}
    else:
        weights["stages.2.blocks.9.conv_dw.weight"] = torch.ones(1)
    save_file(weights, tmp_path / "model.safetensors")
    (tmp_path / "config.json").write_text(Path(tiny_model, "config.json").read_text())
    with pytest.raises(InputError, match=r"do not fit its architecture, from stages\.2"):
        load_backbone("mine", tmp_path, "cpu", layered=False)


@pytest.mark.parametrize(
    "architecture", ["test_vit", "test_efficientnet", "levit_128s", "resnet10t"]
)
def test_sound_timm_backbones_still_load(tmp_path, architecture):
    import timm

    model = timm.create_model(architecture)
    save_file(model.state_dict(), tmp_path / "model.safetensors")
    config = {
        "architecture": architecture,
        "num_classes": 1000,
        "pretrained_cfg": model.pretrained_cfg,
    }
    (tmp_path / "config.json").write_text(json.dumps(config))
    assert np.isfinite(load_backbone("mine", tmp_path, "cpu", layered=False).probe()).all()


@pytest.mark.skipif(not Path("/proc/self/maps").exists(), reason="reads Linux's list of mappings")
@pytest.mark.parametrize("library", ["timm", "transformers"])
def test_a_model_in_use_keeps_no_file_mapped(tiny_model, tmp_path, library):
    backbone = tiny_model if library == "timm" else save_dinov2_model(tmp_path / "dino")
    photos = write_files(tmp_path / "photos", flora(4))
    model = shortlist.train(photos, tmp_path / "model", backbone=backbone)
    assert len(shortlist.identify(photos, model.folder).ids) == 12
    assert str(model.folder) not in Path("/proc/self/maps").read_text()


def test_sqlite_takes_the_address_of_a_network_drive(tmp_path):
    # Linux reads //tmp/… as /tmp/…, so this stands for a share on a server of that name.
    sqlite3.connect(tmp_path / "a b.sqlite").close()
    uri = PureWindowsPath(f"/{tmp_path.as_posix()}/a b.sqlite").as_uri()
    with pytest.raises(sqlite3.OperationalError, match="authority"):
        sqlite3.connect(uri, uri=True)
    with closing(sqlite3.connect(f"{sqlite_address(uri)}?mode=rw", uri=True)) as database:
        assert database.execute("SELECT 1").fetchone() == (1,)
