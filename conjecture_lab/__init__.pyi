from .api.automata import automaton, verify
from .api.checking import check
from .api.exploring import census, classify, compare, sequence, table
from .api.exporting import export, export_graph, frame
from .api.games import Game, define_game, game
from .api.mining import mine, repair
from .api.playing import best_move, game_sum
from .api.proving import prove, save_proofs
from .api.reporting import diagram_latex, diagram_svg, heat_map_svg, plot_svg, report
from .api.sweep import sweep
from .checking.results import Result, Results
from .errors import LabError
from .partitions.partition import Partition
from .settings import Progress, Settings

__version__: str

__all__ = [
    "Game", "LabError", "Partition", "Progress", "Result", "Results", "Settings",
    "automaton", "best_move", "census", "check", "classify", "compare", "define_game",
    "diagram_latex", "diagram_svg", "export", "export_graph", "frame", "game", "game_sum",
    "heat_map_svg", "mine", "plot_svg", "prove", "repair", "report", "save_proofs", "sequence",
    "sweep", "table", "verify",
]  # fmt: skip
