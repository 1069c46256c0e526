"""The figure of each experiment. The command `entrosim plot` carries a copy of this package."""

from importlib import import_module
from importlib.util import find_spec

import matplotlib as mpl
from matplotlib.figure import Figure

from .data import Study
from .style import STYLE


def draw(study: Study) -> Figure:
    """Draws with the module that is named after the experiment."""
    if not study.experiment.isidentifier() or not find_spec(f"{__name__}.{study.experiment}"):
        raise ValueError(f"the experiment '{study.experiment}' has no figure; use 'entrosim show'")
    with mpl.rc_context(STYLE):
        figure: Figure = import_module(f"{__name__}.{study.experiment}").draw(study)
    return figure
