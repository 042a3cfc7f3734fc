"""The files of a site, as they are gathered."""

import hashlib
import re
from pathlib import PurePath


class Published(dict[str, bytes]):
    def asset(self, name: str, content: bytes) -> str:
        """Add a file whose address holds its hash, so that no cache can serve an old one."""
        path = PurePath(re.sub(r"[^\w.-]+", "-", PurePath(name).name, flags=re.ASCII))
        url = f"assets/{path.stem}-{hashlib.sha256(content).hexdigest()[:10]}{path.suffix}"
        self[url] = content
        return url
