"""The command line behind `make assignments`, `make grade` and `make students-copy`."""

from argparse import ArgumentParser
from pathlib import Path

from assignments.tools import handouts
from assignments.tools.marksheet import write_marksheet
from assignments.tools.students_copy import write_students_copy


def main() -> None:
    parser = ArgumentParser(prog="python -m assignments.tools")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("build", help="write the students' notebooks and the graders")
    commands.add_parser("copy", help="write a students' copy of the course")
    grade = commands.add_parser("grade", help="grade a folder of submissions")
    grade.add_argument("assignment", help="its number or its name")
    grade.add_argument("folder")
    grade.add_argument("--seconds", type=float, default=300, help="time allowed to a submission")
    arguments, names = parser.parse_args(), handouts.names()
    try:
        if arguments.command == "build":
            handouts.build(written := handouts.OUTPUT, names, verify=True)
        elif arguments.command == "copy":
            write_students_copy(written := handouts.OUTPUT.parent / "students-copy.zip")
        else:
            chosen = [n for n in names if arguments.assignment in (n, n.partition("-")[0])]
            if not chosen or not arguments.folder:
                raise ValueError(f"Give a folder, and one of the assignments {', '.join(names)}.")
            folder = Path(arguments.folder).expanduser().resolve()
            written = folder.with_name(f"{folder.name}-marks.csv")
            write_marksheet(chosen[0], folder, written, arguments.seconds)
    except ValueError as error:
        parser.exit(1, f"{error}\n")
    print(f"Wrote {written}")


if __name__ == "__main__":
    main()
