from .api.checking import check
from .api.exploring import census, classify, compare, sequence, table
from .api.exporting import export, export_graph, frame
from .api.games import Game, define_game, game
from .api.playing import best_move, game_sum
from .api.proving import prove, save_proofs
from .checking.results import Result, Results
from .errors import LabError
from .partitions.partition import Partition
from .settings import Progress, Settings

__version__: str

__all__ = [
    "Game", "LabError", "Partition", "Progress", "Result", "Results", "Settings",
    "best_move", "census", "check", "classify", "compare", "define_game", "export", "export_graph",
    "frame", "game", "game_sum", "prove", "save_proofs", "sequence", "table",
]  # fmt: skip
