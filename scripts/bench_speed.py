#!/usr/bin/env python3
"""Measure Sprat's speed beside its peers, and exit 1 if a figure is worse than its limit.

The two sides of each measure take turns, and the figure is the median of the rounds'
ratios. Times are taken here, not from the engines. Run it on an idle Linux machine.

    scripts/bench_speed.py target/release/sprat --native NATIVE_SPRAT \\
        --fairy FAIRY_STOCKFISH --stockfish stockfish
"""

import argparse
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from engine_process import Engine, last_number

POSITIONS = {
    "gardner": [
        "startpos",
        "fen rnbqk/1p1pp/pp2P/P1PP1/RNBQK w - - 0 3",
        "fen rnbqk/p2pp/Np3/1PPPP/R1BQK w - - 0 3",
        "fen rnbqk/p2pp/PppP1/1PP1P/RNBQK w - - 0 3",
    ],
    "chess": [
        "startpos",
        "fen r1bq1rk1/pp2bppp/2n1pn2/2pp4/2PP4/1PN1PN2/PB2BPPP/R2QK2R w KQ - 0 1",
        "fen 2rq1rk1/pp3pbp/3p1np1/3Pp3/4P1b1/1PN1BN2/P4PPP/2RQ1RK1 b - - 0 1",
        "fen 3r2k1/p4pp1/1p2b2p/2p5/2P1N3/1P4P1/P4P1P/4R1K1 w - - 0 1",
    ],
}
MOVE_MILLISECONDS = 300
HASH_MEGABYTES = 16
MOST_MEGABYTES_BESIDE_HASH = 16


@dataclass
class Measure:
    name: str
    unit: str
    least_ratio: float
    ours: Callable[[], float]
    theirs: Callable[[], float]


def start(command: str, variant: str, **options: str) -> Engine:
    return Engine(
        command, {"UCI_Variant": variant, "Hash": str(HASH_MEGABYTES), **options}
    )


def search_rate(command: str, variant: str, **options: str) -> float:
    nodes, seconds = 0, 0.0
    with start(command, variant, **options) as engine:
        for position in POSITIONS[variant]:
            engine.start_game(position)
            began = time.perf_counter()
            answer = engine.ask(f"go movetime {MOVE_MILLISECONDS}", "bestmove")
            seconds += time.perf_counter() - began
            nodes += last_number(answer, "nodes")
    return nodes / seconds / 1e6


def perft_rate(command: str, variant: str, depth: int) -> float:
    with start(command, variant) as engine:
        engine.start_game("startpos")
        began = time.perf_counter()
        answer = engine.ask(f"go perft {depth}", "Nodes searched")
        return last_number(answer, "searched:") / (time.perf_counter() - began) / 1e6


def start_rate(command: str) -> float:
    began = time.perf_counter()
    with Engine(command):
        return 1 / (time.perf_counter() - began)


def megabytes_beside_hash(command: str) -> float:
    """After searches on every board, which load every net."""
    with start(command, "chess") as engine:
        for variant in ["gardner", "losalamos", "chess"]:
            engine.tell(f"setoption name UCI_Variant value {variant}")
            engine.start_game("startpos")
            engine.ask("go movetime 1000", "bestmove")
        return engine.peak_megabytes() - HASH_MEGABYTES


def measures(arguments: argparse.Namespace) -> list[Measure]:
    sprat, fairy = arguments.sprat, arguments.fairy

    def search(command: str, variant: str, **options: str) -> Callable[[], float]:
        return partial(search_rate, command, variant, **options)

    def perft(
        peer: str, variant: str, depth: int
    ) -> tuple[Callable[[], float], Callable[[], float]]:
        return (
            partial(perft_rate, sprat, variant, depth),
            partial(perft_rate, peer, variant, depth),
        )

    small, large = search(sprat, "gardner"), search(sprat, "chess")
    native, two = arguments.native, search(sprat, "gardner", Threads="2")
    starts = partial(start_rate, sprat), partial(start_rate, fairy)
    return [
        Measure("5x5 search", "M/s", 3, small, search(fairy, "gardner")),
        Measure("8x8 search", "M/s", 3, large, search(fairy, "chess")),
        Measure("5x5 perft 8", "M/s", 10, *perft(fairy, "gardner", 8)),
        Measure("8x8 perft 6", "M/s", 1.5, *perft(arguments.stockfish, "chess", 6)),
        Measure("plain against native", "M/s", 0.85, small, search(native, "gardner")),
        Measure("two threads against one", "M/s", 1.8, two, small),
        Measure("start to readyok", "/s", 5, *starts),
    ]


def report(measure: Measure, rounds: int) -> bool:
    pairs = [(measure.ours(), measure.theirs()) for _ in range(rounds)]
    ratios = [ours / theirs for ours, theirs in pairs]
    ours, theirs = (statistics.median(side) for side in zip(*pairs, strict=True))
    is_met = statistics.median(ratios) >= measure.least_ratio
    print(
        f"{measure.name:24} {ours:7.2f} against {theirs:7.2f} {measure.unit:3}"
        f" ratio {statistics.median(ratios):5.2f} ({min(ratios):.2f} to"
        f" {max(ratios):.2f}), minimum {measure.least_ratio}",
        "" if is_met else "MISSED",
        flush=True,
    )
    return is_met


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("sprat", help="from a plain cargo build --release")
    parser.add_argument("--native", required=True, help="with -C target-cpu=native")
    parser.add_argument("--fairy", required=True, help="current Fairy-Stockfish")
    parser.add_argument("--stockfish", required=True)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--only", default="", help="a part of the measures' names")
    arguments = parser.parse_args()
    chosen = [one for one in measures(arguments) if arguments.only in one.name]
    results = [report(measure, arguments.rounds) for measure in chosen]
    if arguments.only in "memory":
        extra = megabytes_beside_hash(arguments.sprat)
        results.append(extra <= MOST_MEGABYTES_BESIDE_HASH)
        print(
            f"memory beside Hash {extra:.1f} MB, maximum {MOST_MEGABYTES_BESIDE_HASH}"
        )
    if not results:
        parser.error(f"no measure has '{arguments.only}' in its name")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
