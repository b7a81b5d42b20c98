"""The losses that the page reweighs, where the score is linear."""

from ranklens.records.base import Names, Record

# The most cells that a page holds, which keeps it under 20 MB. The leaders' cells come first.
MOST_VALUES = 500_000


class TraitGroups(Record):
    """A trait's levels, and each scenario's index into them."""

    name: str
    levels: Names
    group: tuple[int, ...]
    # The levels that are ranges of numbers.
    ranges: Names = ()


class Sliders(Record):
    """A method's loss is Σ scenario weight × metric weight × `losses[scenario][metric][method]`.

    It is shown as `offset` + `sign` × loss, or if `in_logs` as exp(`sign` × loss) − `shift`. With
    no `metrics` to move, that axis has one entry, the combined loss.
    """

    methods: Names
    scenarios: Names
    scenario_weights: tuple[float, ...]
    metrics: Names
    metric_weights: tuple[float, ...]
    traits: tuple[TraitGroups, ...]
    losses: tuple[tuple[tuple[float, ...], ...], ...]
    # Each loss's size, which decides ties. Null where that is its absolute value.
    sizes: tuple[tuple[tuple[float, ...], ...], ...] | None
    sign: float
    in_logs: bool
    offset: float = 0.0
    shift: float = 0.0
    # The pool that these sums give. Under Elo it is the mean rank, which has the same order.
    pool: str | None = None
