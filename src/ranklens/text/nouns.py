"""The user's own words for methods, scenarios and replicates, from the names of their columns."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

# Only nouns that read well in our sentences, and whose plural ends in s.
_KNOWN = {
    "method": "model framework algorithm estimator learner solver system tool agent classifier "
    "team pipeline optimizer forecaster submission",
    "scenario": "dataset task benchmark problem instance game environment question prompt item "
    "subject language site function domain setting condition case patient image",
    "replicate": "fold seed case patient trial split iteration image sample episode",
}
_CLUSTERS = re.compile(
    r"(prompt|question|voter|worker|judge|user|annotator|rater|session|conversation|task|season)"
    r"s?([ _.-]?(id|name|hash|text))?"
)
_ITEMS = ("question", "prompt", "item", "case", "patient", "image")
_OURS = re.compile(r"\b([Aa] )?(method|scenario|replicate)(?=s?\b)")


@dataclass(frozen=True)
class Nouns:
    method: str = "method"
    scenario: str = "scenario"
    replicate: str = "replicate"

    @classmethod
    def from_columns(cls, keys: Mapping[str, Sequence[str]]) -> "Nouns":
        """A key of one column, such as `task_id`, gives its noun. Others keep the usual one."""
        found = {}
        for role, known in _KNOWN.items():
            if len(columns := keys.get(role, ())) == 1:
                name = re.sub(r"[ _.-]?(id|name|label|config)$", "", columns[0].casefold())
                if (noun := name.removesuffix("s")) in known.split():
                    found[role] = noun
        return cls(**found)

    @property
    def methods(self) -> str:
        return f"{self.method}s"

    @property
    def scenarios(self) -> str:
        return f"{self.scenario}s"

    @property
    def replicates(self) -> str:
        return f"{self.replicate}s"

    @property
    def scenarios_are_items(self) -> bool:
        """Whether each is one test item, and not a task that has many."""
        return self.scenario in _ITEMS

    def of(self, words: str) -> str:
        """Our own words with the user's nouns in them. They must hold none of the user's labels."""
        return _OURS.sub(self._replaced, words)

    def _replaced(self, ours: re.Match[str]) -> str:
        article, noun = ours[1] or "", str(getattr(self, ours[2]))
        return f"{article[0]}n {noun}" if article and noun[0] in "aeiou" else article + noun


def axis_noun(axis: str) -> str:
    """What one label of an axis is, as `metric_group` holds metric groups."""
    return axis.replace("_", " ")


def cluster_noun(column: str) -> str:
    """What one value of a column of clusters is, as `prompt_id` names a prompt."""
    found = _CLUSTERS.fullmatch(column.casefold())
    return found[1] if found else "cluster"
