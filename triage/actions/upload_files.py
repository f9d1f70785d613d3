"""Where an upload's files wait: in the home, or in the database if the worker may be elsewhere."""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from cryptography.cobblestone import Cobblestone256Decryptor, Cobblestone256Encryptor
from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage

from triage.errors import Refused
from triage.keys import stream_key
from triage.models.imports import FilePart, Import

POSTS, CONSENT = "posts", "consent"
PART_BYTES = 2**22


def folder_of(upload: Import) -> Path:
    return settings.HOME.uploads / f"import-{upload.pk}"


def keep(upload: Import, files: Mapping[str, File]) -> None:
    # A restored backup can give out a number again.
    delete(upload)
    storage = FileSystemStorage(
        folder_of(upload), file_permissions_mode=0o600, directory_permissions_mode=0o700
    )
    for name, file in files.items():
        if settings.HOME.shared:
            _send(upload, name, file)
        else:
            storage.save(name, file)


def _send(upload: Import, name: str, file: File) -> None:
    # Encrypted, because the write-ahead log keeps a deleted row for long.
    encryptor = Cobblestone256Encryptor(stream_key(), b"upload")
    file.seek(0)
    for block in iter(partial(file.read, PART_BYTES), b""):
        upload.parts.create(file=name, data=encryptor.update(block))
    upload.parts.create(file=name, data=encryptor.finalize())


@contextmanager
def at_hand(upload: Import) -> Iterator[Path]:
    """A folder with the files. A copy from the database lasts only for the block."""
    folder, copied = folder_of(upload), False
    try:
        if copied := upload.parts.exists():
            folder.mkdir(mode=0o700, exist_ok=True)
            for name in (POSTS, CONSENT) if upload.has_consent_list else (POSTS,):
                _fetch(upload, name, folder / name)
        if not (folder / POSTS).exists():
            raise Refused("The file is no longer there, as after restoring a backup. Upload it again.")
        yield folder
    finally:
        if copied:
            shutil.rmtree(folder, ignore_errors=True)


def _fetch(upload: Import, name: str, path: Path) -> None:
    decryptor = Cobblestone256Decryptor(stream_key(), b"upload")
    parts = upload.parts.filter(file=name).order_by("pk").values_list("data", flat=True)
    path.touch(0o600)
    with path.open("wb") as file:
        file.writelines(map(decryptor.update, parts.iterator(chunk_size=1)))
        file.write(decryptor.finalize())


def delete(upload: Import) -> None:
    FilePart.objects.filter(upload=upload).delete()
    shutil.rmtree(folder_of(upload), ignore_errors=True)
