"""Runs vistac and its peers in turn, and prints how they compare. With no task it measures speed."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import alignment
import clustering
import kernels


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    tasks = parser.add_subparsers(dest="task")
    speed = tasks.add_parser("speed", help="time and memory of GPVTF on simulated data, beside PyTorch")
    speed.add_argument("--rows", type=int, default=1190)
    speed.add_argument("--columns", type=int, nargs=2, default=[4096, 4096])
    speed.add_argument("-k", type=int, default=119)
    speed.add_argument("--epochs", type=int, default=30)
    speed.add_argument("--rounds", type=int, default=3)
    accuracy = tasks.add_parser("accuracy", help="GPVTF's accuracy on your data, beside PyTorch on the same masks")
    accuracy.add_argument("views", nargs=2, metavar="FILE:NAME")
    accuracy.add_argument("--labels", required=True, metavar="FILE:NAME")
    accuracy.add_argument("--drop", type=float, default=0.1)
    accuracy.add_argument("--seeds", type=int, default=10)
    align = tasks.add_parser("align", help="time and memory of DMCA on simulated data, beside NumPy and SciPy")
    align.add_argument("--rows", type=int, nargs=2, default=[900, 86882])
    align.add_argument("--columns", type=int, default=4096)
    align.add_argument("--groups", type=int, default=100)
    align.add_argument("--rounds", type=int, default=3)
    recognition = tasks.add_parser("recognition", help="DMCA's accuracy on held-out rows of your data")
    recognition.add_argument("views", nargs=2, metavar="FILE:NAME")
    recognition.add_argument("--labels", required=True, metavar="FILE:NAME")
    jmh = tasks.add_parser("kernels", help="JMH on the kernels and the training steps, beside the arithmetic peak")
    jmh.add_argument("--jvm", action="append", default=[], metavar="FLAG", help="as in --jvm=-XX:UseAVX=2")
    options = parser.parse_args()
    if options.task is None:
        options = parser.parse_args(["speed"])

    with TemporaryDirectory() as folder:
        work = Path(folder)
        if options.task == "speed":
            clustering.speed(work, options.rows, options.columns, options.k, options.epochs, options.rounds)
        elif options.task == "accuracy":
            clustering.accuracy(work, options.views, options.labels, options.drop, options.seeds)
        elif options.task == "align":
            alignment.speed(work, options.rows, options.columns, options.groups, options.rounds)
        elif options.task == "recognition":
            alignment.recognition(work, options.views, options.labels)
        else:
            kernels.run(work, options.jvm)


if __name__ == "__main__":
    main()
