#!/usr/bin/env python3
"""Play many fast games of every variant in long-lived engines. Linux only.

Exits 1 on a crash, an illegal move or line, a mate without its whole line, or memory
that grows after the first tenth of the games. Every tenth game has two threads, and
another tenth is played by the build with assertions. A third process judges the moves.

    scripts/soak.py target/release/sprat target/debug/sprat --games 10000
"""

import argparse
import random
import re
import sys
from collections import Counter

from engine_process import Engine

VARIANTS = ["gardner", "minichess", "losalamos", "chess", "chess960"]
MOST_PLIES = 200
RANDOM_PLIES = 6
MOST_GROWTH_MEGABYTES = 2


def after(referee: Engine, fen: str, moves: str) -> tuple[str, list[str]]:
    """The FEN and the legal moves after some moves, which must be legal."""
    referee.tell(f"position fen {fen} moves {moves}\nd")
    answer = "\n".join(referee.ask("isready", "readyok"))
    if "error" in answer:
        sys.exit(f"'{moves}' from {fen}: {answer}")
    legal = re.findall(r"\b[a-h][1-8][a-h][1-8][qrbn]?\b", answer.split("Legal")[1])
    return re.findall(r"(?i)FEN: (.*)", answer)[0], legal


def best_move(player: Engine, referee: Engine, fen: str, limit: str) -> str:
    answer = player.ask(f"go {limit}", "bestmove")
    for line in answer:
        if "error" in line:
            sys.exit(f"in {fen}: {line}")
        if " pv " in line:
            moves = line.split(" pv ")[1]
            replies = after(referee, fen, moves)[1]
            if mate := re.search(r"score mate (-?\d+) nodes", line):
                plies = 2 * abs(int(mate[1])) - (int(mate[1]) > 0)
                if replies or len(moves.split()) != plies:
                    sys.exit(f"in {fen} the line is not the mate: {line}")
    return answer[-1].split()[1]


def play(player: Engine, referee: Engine, start: str, generator: random.Random) -> int:
    """Returns the plies that were played."""
    player.start_game(f"fen {start}")
    moves: list[str] = []
    seen = Counter[str]()
    fen, legal = after(referee, start, "")
    limit = generator.choice(
        ["nodes 300", "nodes 1500", "depth 4", "wtime 25 btime 25"]
    )
    while legal and len(moves) < MOST_PLIES and max(seen.values(), default=0) < 3:
        player.tell(f"position fen {start} moves {' '.join(moves)}")
        if len(moves) < RANDOM_PLIES:
            moves.append(generator.choice(legal))
        else:
            moves.append(best_move(player, referee, fen, limit))
        fen, legal = after(referee, fen, moves[-1])
        seen[fen.rsplit(" ", 2)[0]] += 1
    return len(moves)


def start_fen(referee: Engine, variant: str, generator: random.Random) -> str:
    referee.tell("position startpos\nd")
    answer = "\n".join(referee.ask("isready", "readyok"))
    fen: str = re.findall(r"(?i)FEN: (.*)", answer)[0]
    while variant == "chess960":
        rank = "".join(generator.sample("rnbqkbnr", 8))
        if re.search("r.*k.*r", rank) and re.search("b(..)*b", rank):
            return f"{rank}/pppppppp/8/8/8/8/PPPPPPPP/{rank.upper()} w KQkq - 0 1"
    return fen


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("sprat")
    parser.add_argument("checked", help="a build with assertions")
    parser.add_argument("--games", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    generator, plies = random.Random(arguments.seed), 0
    with (
        Engine(arguments.sprat) as referee,
        Engine(arguments.sprat, {"Hash": "2"}) as plain,
        Engine(arguments.sprat, {"Hash": "2", "Threads": "2"}) as threaded,
        Engine(arguments.checked, {"Hash": "2"}) as checked,
    ):
        players = {"one thread": plain, "two threads": threaded, "checked": checked}
        early: dict[str, float] = {}
        for number in range(arguments.games):
            player = {0: threaded, 1: checked}.get(number // len(VARIANTS) % 10, plain)
            variant = VARIANTS[number % len(VARIANTS)]
            for engine in (player, referee):
                engine.tell(f"setoption name UCI_Variant value {variant}")
            start = start_fen(referee, variant, generator)
            plies += play(player, referee, start, generator)
            if number == arguments.games // 10:
                early = {name: one.peak_megabytes() for name, one in players.items()}
        late = {name: one.peak_megabytes() for name, one in players.items()}
    print(f"{arguments.games} games with {plies} plies, all legal")
    for name in players:
        print(f"{name}: {early[name]:.1f} MB, and {late[name]:.1f} MB at the end")
    return int(any(late[name] > early[name] + MOST_GROWTH_MEGABYTES for name in early))


if __name__ == "__main__":
    sys.exit(main())
