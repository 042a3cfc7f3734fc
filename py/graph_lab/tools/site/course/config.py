"""The keys of `course.toml`. Every one may be left out."""

from dataclasses import dataclass, field

from .questions import Quiz

FILE = "course.toml"
CHAPTERS = (
    "supervised-learning",
    "neural-networks",
    "graphs",
    "attention",
    "pointers",
    "routing",
    "learning-to-optimise",
    "rewards",
    "text-and-relations",
    "collaboration",
    "next-steps",
)


@dataclass
class PanelOptions:
    defaults: dict[str, object] = field(default_factory=dict)
    hidden: list[str] = field(default_factory=list)


@dataclass
class DataSet:
    panel: str
    title: str
    files: list[str]
    credit: str = ""
    settings: dict[str, object] = field(default_factory=dict)


@dataclass(kw_only=True)
class AddedQuiz(Quiz):
    chapter: str


@dataclass
class Llm:
    endpoint: str = "http://localhost:11434"
    models: list[str] = field(default_factory=list)
    cache: str = ""


@dataclass
class Config:
    version: float = 1
    title: str = "Graph Learning Lab"
    summary: str = (
        "Each chapter has models that train in your browser, in plain Python and NumPy. "
        "Change anything, and see what really happens."
    )
    chapters: list[str] = field(default_factory=lambda: list(CHAPTERS))
    solutions: bool = True
    panels: dict[str, PanelOptions] = field(default_factory=dict)
    data: dict[str, DataSet] = field(default_factory=dict)
    quizzes: list[AddedQuiz] = field(default_factory=list)
    llm: Llm = field(default_factory=Llm)
