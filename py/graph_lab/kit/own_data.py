"""The settings that say how to read a file of the reader's own."""

from . import controls as p

BUILT_IN, FROM_FILE = {"source": ["lab"]}, {"source": ["file"]}


def column(label: str, help: str) -> p.Text:
    help = f"{help} If it is empty, the lab picks one."
    return p.Text("", 200, label, help, when=FROM_FILE, of_data=True, of_columns=True)


def roles() -> p.Text:
    help = "Other roles for your columns, such as year:ignored;site:group."
    return p.Text(
        "", 5000, "Roles", help, by_view=True, when=FROM_FILE, of_data=True, of_columns=True
    )


GRAPH_FILES = "an edge list, GML, GraphML, Pajek or node-link JSON, with an optional table of nodes"
KNOWLEDGE_FILES = "a table of entities and one of relations, with an optional one of queries"
