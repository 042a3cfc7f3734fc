"""The settings that say how to read a file of the reader's own."""

from . import controls as p

BUILT_IN, FROM_FILE = {"source": ["lab"]}, {"source": ["file"]}
# Loading other data clears these. The second lot may be set ahead of the first file, by a link.
ABOUT_THE_DATA = ("cells", "points", "weights", "query", "signal", "node", "proposals", "draft")
ABOUT_ONE_FILE = ("target", "label", "roles", "columns", "item_type")


def column(label: str, help: str) -> p.Text:
    return p.Text("", 200, label, f"{help} If it is empty, the lab picks one.", when=FROM_FILE)


def roles() -> p.Text:
    help = "Other roles for your columns, such as year:ignored;site:group."
    return p.Text("", 5000, "Roles", help, by_view=True, when=FROM_FILE)


GRAPH_FILES = "an edge list, GML, GraphML, Pajek or node-link JSON, with an optional table of nodes"
KNOWLEDGE_FILES = "a table of entities and one of relations, with an optional one of queries"
