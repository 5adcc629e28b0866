"""How the rows were sampled. A new design is a file here and an entry in `DESIGNS`."""

from confmat import refusals
from confmat.stats.designs.design import Design
from confmat.stats.designs.independent import IndependentRows
from confmat.tables.counts import Counts

# By the roles of the keys that describe the sampling.
DESIGNS: dict[frozenset[str], type[Design]] = {frozenset(): IndependentRows}


def design_of(counts: Counts) -> Design:
    roles = frozenset(key.role for key in counts.keys) - {"by"}
    if roles not in DESIGNS:
        raise refusals.unknown_design(roles)
    return DESIGNS[roles](counts)
