"""Where the data files that the build prepares are kept."""

from pathlib import Path

from ..errors import MissingDataError

FOLDER = Path(__file__).parent.parent / "assets" / "data"


def locate(file: str, title: str, sources: str) -> Path:
    """The path of a prepared file. `sources` names what it is made from, for the message."""
    if not (FOLDER / file).exists():
        raise MissingDataError(
            file,
            f"{title} is not in this copy of the lab, because the build could not download it. "
            f"To add it, build again with a network connection, or put {sources} in a folder and "
            "build with GRAPH_LAB_DATA set to that folder.",
        )
    return FOLDER / file
