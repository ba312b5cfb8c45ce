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

from engine_process import Engine

VARIANTS = ["gardner", "minichess", "losalamos", "chess", "chess960"]
MOST_PLIES = 200
RANDOM_PLIES = 6
LIMITS = ["nodes 200", "nodes 600", "depth 3", "wtime 20 btime 20"]
MOST_GROWTH_MEGABYTES = 2


def replies(referee: Engine, position: str) -> list[str]:
    """The legal moves. Fails if this or an earlier position had an illegal one."""
    answer = "\n".join(referee.ask(f"{position}\nd\nisready", "readyok"))
    if "error" in answer:
        sys.exit(f"in or before '{position}': {answer}")
    return re.findall(r"\b[a-h][1-8][a-h][1-8][qrbn]?\b", answer.split("Legal")[1])


def judge(referee: Engine, position: str, answer: list[str]) -> None:
    """Waits for the referee only where a line claims to mate."""
    positions = set()
    for line in answer:
        if "error" in line:
            sys.exit(f"after '{position}': {line}")
        if moves := line.partition(" pv ")[2]:
            positions.add(f"{position} {moves}")
        if moves and (mate := re.search(r"score mate (-?\d+) nodes", line)):
            plies = 2 * abs(int(mate[1])) - (int(mate[1]) > 0)
            if replies(referee, f"{position} {moves}") or len(moves.split()) != plies:
                sys.exit(f"after '{position}' the line is not the mate: {line}")
    referee.tell("\n".join(positions))


def play(player: Engine, referee: Engine, start: str, generator: random.Random) -> int:
    """Returns the plies that were played."""
    player.start_game(f"fen {start}")
    position, plies = f"position fen {start} moves", 0
    limit = generator.choice(LIMITS)
    while plies < RANDOM_PLIES and (legal := replies(referee, position)):
        position, plies = f"{position} {generator.choice(legal)}", plies + 1
    while plies < MOST_PLIES:
        answer = player.ask(f"{position}\ngo {limit}", "bestmove")
        judge(referee, position, answer)
        if (move := answer[-1].split()[1]) == "(none)":
            if replies(referee, position):
                sys.exit(f"after '{position}' there was no move, but one is legal")
            break
        position, plies = f"{position} {move}", plies + 1
        # A line stops after one move at a score of zero only if that draws.
        if answer[-2].endswith(f" pv {move}") and " score cp 0 " in answer[-2]:
            break
    replies(referee, position)
    return plies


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
                early = {
                    name: one.resident_megabytes() for name, one in players.items()
                }
        late = {name: one.resident_megabytes() for name, one in players.items()}
    print(f"{arguments.games} games with {plies} plies, all legal")
    for name in players:
        print(f"{name}: {early[name]:.1f} MB, and {late[name]:.1f} MB at the end")
    return int(any(late[name] > early[name] + MOST_GROWTH_MEGABYTES for name in early))


if __name__ == "__main__":
    sys.exit(main())
