"""A page's settings as a link's query: `v`, the version, and `s`, the compressed settings."""

import base64
import json
import zlib
from collections.abc import Mapping

from pydantic import BaseModel

from evalues_core.sharing.migrations import LINK_STEPS
from evalues_core.sharing.stored import check_version, migrate, restored

VERSION = len(LINK_STEPS) + 1
MAX_LENGTH = 8000  # Servers and proxies refuse longer addresses.
_MAX_UNPACKED = 200_000


def encode(page: str, parts: Mapping[str, BaseModel]) -> dict[str, str]:
    settings = {name: part.model_dump(mode="json") for name, part in parts.items()}
    text = json.dumps({"page": page, "settings": settings}, separators=(",", ":")).encode()
    code = base64.urlsafe_b64encode(zlib.compress(text, 9)).decode().rstrip("=")
    if len(code) > MAX_LENGTH or len(text) > _MAX_UNPACKED:
        raise ValueError("These settings are too long for a link. Share a saved analysis instead.")
    return {"v": str(VERSION), "s": code}


def _unpacked(code: str) -> object:
    """zlib's checksum is what tells a damaged link from a different one."""
    if len(code) > MAX_LENGTH:
        raise ValueError(f"This link is over the limit of {MAX_LENGTH:,} characters.")
    stream = zlib.decompressobj()
    try:
        text = stream.decompress(base64.urlsafe_b64decode(code + "=="), _MAX_UNPACKED)
        if stream.eof:
            return json.loads(text)
    except (ValueError, zlib.error, RecursionError):
        pass
    raise ValueError("This link is damaged: part of it was cut off or changed. Copy it again.")


def decode(
    query: Mapping[str, str], page: str, models: Mapping[str, type[BaseModel]]
) -> dict[str, BaseModel]:
    """The settings in a link to `page`, checked against the same limits as its controls."""
    text = query.get("v", "")
    number = int(text) if text.isdecimal() and len(text) < 9 else None
    version = check_version(number, LINK_STEPS, "link")
    content = _unpacked(query.get("s", ""))
    if not isinstance(content, dict) or content.get("page") != page:
        raise ValueError("This link is damaged: its settings belong to another page.")
    migrate(content, version, LINK_STEPS, "link")
    settings = content.get("settings")
    if not isinstance(settings, dict) or settings.keys() != models.keys():
        raise ValueError("This link is damaged: it does not hold all of this page's settings.")
    return {name: restored(model, settings[name], "link") for name, model in models.items()}
