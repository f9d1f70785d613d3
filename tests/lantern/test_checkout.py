import zipfile

import pytest

from lantern.checkout import Venv
from lantern.console import LaunchError


def test_set_up_recovers_from_interruptions_and_is_skipped_when_nothing_changed(tmp_path, capfd):
    checkout = tmp_path / "a checkout"
    checkout.mkdir()
    wheel = checkout / "wick-1-py3-none-any.whl"
    requirements = checkout / "requirements.txt"
    requirements.write_text("--no-index\n--find-links .\nwick\n")
    venv = Venv(checkout)
    with pytest.raises(LaunchError, match="safe to try again"):
        venv.install("requirements.txt")
    assert not venv.has("requirements.txt")

    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr("wick.py", "")
        archive.writestr("wick-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: wick\nVersion: 1\n")
        archive.writestr("wick-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        archive.writestr("wick-1.dist-info/RECORD", "")
    venv.install("requirements.txt")
    [module] = venv.folder.glob("lib/*/site-packages/wick.py")

    capfd.readouterr()
    venv.install("requirements.txt")
    assert capfd.readouterr() == ("", "")

    # What pip leaves when it is killed in the middle of an upgrade.
    module.unlink()
    (module.parent / "wick-1.dist-info" / "INSTALLER").unlink()
    requirements.write_text(f"{requirements.read_text()}# changed\n")
    venv.install("requirements.txt")
    assert module.exists()
    assert capfd.readouterr().out == ""
