import json

import numpy as np
import pytest
import torch
from PIL import Image
from transformers import ResNetConfig, ResNetModel

from classifiers.cli import main
from classifiers.datasets import DataError
from classifiers.members import load_image_scorer


def picture(path, colour, seed):
    path.parent.mkdir(parents=True, exist_ok=True)
    pixels = np.random.default_rng(seed).normal(colour, 20, (24, 40, 3))
    Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(path)
    return path


def test_a_backbone_is_fine_tuned_from_a_folder_and_then_served_without_it(tmp_path, capsys):
    torch.manual_seed(0)
    ResNetModel(ResNetConfig(embedding_size=8, hidden_sizes=[16], depths=[1])).save_pretrained(
        tmp_path / "net"
    )
    red, blue = (200, 40, 40), (40, 40, 200)
    for n in range(20):
        picture(tmp_path / "images" / "Relevant" / f"{n}.PNG", red, n)
        picture(tmp_path / "images" / "other" / f"{n}.jpg", blue, n)
    (tmp_path / "images" / "other" / "._0.jpg").write_text("What a Mac leaves behind")
    options = [
        f"--option={option}"
        for option in (f"backbone={tmp_path / 'net'}", "side=32", "rate=0.003", "epochs=12")
    ]
    out = tmp_path / "model"
    assert (
        main(["train", "--method", "image", "--data", str(tmp_path / "images"), "--out", str(out), *options])
        == 0
    )
    (tmp_path / "net").rename(tmp_path / "gone")

    new = [picture(tmp_path / name, colour, 99) for name, colour in (("a.jpg", red), ("b.webp", blue))]
    relevant, other = load_image_scorer(out).score([path.read_bytes() for path in new])
    assert other < 0.5 < relevant
    with pytest.raises(DataError, match="cannot be read"):
        load_image_scorer(out).score([b"not an image"])

    capsys.readouterr()
    (tmp_path / "list").write_text('{"id": 1, "image": "lost.png"}\n{"id": 2, "image": "a.jpg"}')
    assert main(["score", "--images", "--model", str(out), str(tmp_path / "list")]) == 1
    printed, errors = capsys.readouterr()
    assert json.loads(printed) == {"id": 2, "score": pytest.approx(relevant, abs=1e-4)}
    assert "lost.png" in errors
