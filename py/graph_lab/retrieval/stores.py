"""Two generated toy stores. An item's text names its category and qualities, never its brand."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from ..arrays import Array, Random
from .collection import TEXT, Collection, Tool
from .knowledge import Entity, KnowledgeBase, Query

# The brands are invented. Beside each word is another way to say it.
BRANDS = ("Brindle", "Cobbly", "Dovetoy", "Fennik", "Jumblo", "Larkwell", "Pipkin", "Tumbra")
COUNTRIES = {"Denmark": "Danish", "Japan": "Japanese", "Brazil": "Brazilian", "Kenya": "Kenyan"}
CATEGORIES = {
    "helmet": "hard hat",
    "scooter": "kick board",
    "tricycle": "trike",
    "puzzle": "jigsaw",
    "doll": "figurine",
    "kite": "wind flyer",
    "robot": "android",
    "drum": "bongo",
}
QUALITIES = {
    "colourful": "brightly painted",
    "durable": "hard to break",
    "foldable": "collapsible",
    "lightweight": "easy to lift",
    "musical": "tuneful",
    "quiet": "silent",
    "recycled": "eco friendly",
    "reflective": "visible at night",
    "washable": "easy to clean",
    "waterproof": "fine in the rain",
}
_MODELS = ("Comet", "Dart", "Ember", "Flint", "Juno", "Nova", "Orbit", "Pixel", "Rover", "Zephyr")
_KINDS, _TRAITS, _LANDS = list(CATEGORIES), list(QUALITIES), list(COUNTRIES)
_HELMET, _RIDES = 0, (1, 2)

_CLASSIC_TOOLS = (
    TEXT,
    Tool("brand", "path", "it is made by the brand in the query", ("made_by",)),
    Tool("category", "path", "it is of the category in the query", ("is_a",)),
    Tool("compatibility", "path", "it fits the ride in the query", ("compatible_with",)),
)
HARD_TOOLS = (
    *_CLASSIC_TOOLS,
    Tool("origin", "path", "its maker is in the country in the query", ("made_by", "based_in")),
    Tool("budget", "limit", "it is within the price limit in the query", number="price"),
    Tool("exclusion", "unwanted", "it is free of what the query rules out"),
    Tool("popularity", "number", "how well it sells", number="sales"),
    Tool("rating", "number", "how well it is rated", number="stars"),
    Tool("luxury", "number", "how expensive it is", number="price"),
)


class _Stock:
    """The facts, as arrays over the items."""

    def __init__(self, size: int, random: Random) -> None:
        self.random, self.size = random, size
        self.brand = random.randint(len(BRANDS), size=size)
        self.country = self.brand % len(COUNTRIES)
        self.category = np.arange(size) % len(CATEGORIES)
        self.has = random.rand(size, len(QUALITIES)).argsort(1) < 3
        rides = np.flatnonzero(np.isin(self.category, _RIDES))[:60]
        self.fits = np.where(self.category == _HELMET, random.choice(rides, size), -1)
        self.price = random.randint(5, 80, size)
        self.sales, self.stars = random.randint(5000, size=size), random.randint(10, 51, size) / 10

    def name(self, item: int) -> str:
        return f"{_MODELS[item % len(_MODELS)]} {100 + item // len(_MODELS)}"

    def base(self, with_countries: bool) -> KnowledgeBase:
        entities = []
        for item in range(self.size):
            a, b, c = (_TRAITS[trait] for trait in np.flatnonzero(self.has[item]))
            text = f"This {_KINDS[self.category[item]]} is {a}, {b} and {c}."
            numbers = {
                name: float(getattr(self, name)[item]) for name in ("price", "sales", "stars")
            }
            entities.append(Entity("toy", self.name(item), text, numbers=numbers))
        brands, kinds = self.size, self.size + len(BRANDS)
        entities += [Entity("brand", name) for name in BRANDS]
        entities += [
            Entity("category", name, aliases=(other,)) for name, other in CATEGORIES.items()
        ]
        relations = [
            (item, "made_by", brands + brand) for item, brand in enumerate(self.brand.tolist())
        ]
        relations += [
            (item, "is_a", kinds + kind) for item, kind in enumerate(self.category.tolist())
        ]
        relations += [
            (item, "compatible_with", ride)
            for item, ride in enumerate(self.fits.tolist())
            if ride >= 0
        ]
        if with_countries:
            first = len(entities)
            entities += [
                Entity("country", name, aliases=(other,)) for name, other in COUNTRIES.items()
            ]
            relations += [
                (brands + b, "based_in", first + b % len(COUNTRIES)) for b in range(len(BRANDS))
            ]
        return KnowledgeBase(entities, relations, "toy")

    def classic_query(self, item: int) -> Query:
        """Its one answer is the item that it was written from, though others may fit as well."""
        a, b, _ = (_TRAITS[t] for t in self.random.permutation(np.flatnonzero(self.has[item])))
        what = f"{BRANDS[self.brand[item]]} {_KINDS[self.category[item]]}"
        if self.fits[item] >= 0 and self.random.rand() < 0.6:
            return Query(f"{a.title()} {what} that fits the {self.name(self.fits[item])}", (item,))
        return Query(f"{a.title()}, {b} {what}", (item,))

    def hard_query(self, item: int) -> Query:
        """Every item that meets all its conditions is an answer."""
        random, right = self.random, self.category == self.category[item]

        def say(word: str, others: dict[str, str], chance: float) -> str:
            return others[word] if random.rand() < chance else word

        traits = random.permutation(np.flatnonzero(self.has[item]))[:2]
        right &= self.has[:, traits].all(1)
        wanted = " and ".join(say(_TRAITS[trait], QUALITIES, 0.2) for trait in traits)
        clauses = [f"Any {say(_KINDS[self.category[item]], CATEGORIES, 0.3)} that is {wanted}"]
        conditions = self._conditions(item)
        for index in np.sort(random.permutation(len(conditions))[:2]):
            clause, holds = conditions[index]
            clauses.append(clause)
            right &= holds
        return Query(", ".join(clauses), tuple(np.flatnonzero(right).tolist()))

    def _conditions(self, item: int) -> list[tuple[str, Array]]:
        random, brand, land = self.random, self.brand[item], _LANDS[self.country[item]]
        rival = (brand + random.randint(1, len(BRANDS))) % len(BRANDS)
        lacking = random.choice(np.flatnonzero(~self.has[item]))
        limit = 5 * (self.price[item] // 5 + 1)
        makers = [
            (f"by {BRANDS[brand]}", self.brand == brand),
            (f"from a {COUNTRIES[land]} maker", self.country == self.country[item]),
        ]
        refusals = [
            (f"but not {_TRAITS[lacking]}", ~self.has[:, lacking]),
            (f"not by {BRANDS[rival]}", self.brand != rival),
        ]
        conditions = [makers[random.randint(2)], (f"for at most ${limit}", self.price <= limit)]
        if self.fits[item] >= 0:
            conditions.append(
                (f"to go with the {self.name(self.fits[item])}", self.fits == self.fits[item])
            )
        return [*conditions, refusals[random.randint(2)]]

    def queries(self, write: Callable[[int], Query], **counts: int) -> dict[str, list[Query]]:
        """Each is about a different item, so the three sets share none."""
        items = iter(self.random.permutation(self.size).tolist())
        return {
            split: [write(next(items)) for _ in range(count)] for split, count in counts.items()
        }


@lru_cache(maxsize=2)
def classic(seed: int) -> Collection:
    stock = _Stock(240, Random([seed, 5]))
    queries = stock.queries(stock.classic_query, train=80, validation=40, test=80)
    return Collection(stock.base(with_countries=False), _CLASSIC_TOOLS, queries)


@lru_cache(maxsize=2)
def hard(seed: int) -> Collection:
    stock = _Stock(2000, Random([seed, 6]))
    queries = stock.queries(stock.hard_query, train=100, validation=100, test=100)
    return Collection(stock.base(with_countries=True), HARD_TOOLS, queries)


TOOLS = {"classic": _CLASSIC_TOOLS, "hard": HARD_TOOLS}
STORES = {"classic": classic, "hard": hard}
