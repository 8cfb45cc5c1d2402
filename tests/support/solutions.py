"""Small logic files with chosen faults, for tests of history."""

SOLUTION = """\
  - SolutionIndex: {index}
    SolutionNameMin: {name}
    ISA: {isa}
    MatrixInstruction: []
    EnableMatrixInstruction: false
    WorkGroup: [32, 8, 1]
    Valid: {valid}
    NoReject: {no_reject}
"""
PROBLEM = "- {{MinimumRequiredVersion: 4.33.0}}\n- aquavanjaram\n- {arch}\n- [Device 0049]\n- DataType: 4\n{padding}-\n"
ISAS = {"gfx942": [9, 4, 2], "gfx90a": [9, 0, 10]}
# A FreeSize file has no size table, so none of its solutions is unused.
ENDING = "- null\n- null\n- null\n- null\n- DeviceEfficiency\n- FreeSize\n"
UNPARSABLE = PROBLEM.format(arch="gfx942", padding="") + "  - [\n"


def logic(*broken: str, mistyped: int = 0, first_index: int = 0, padding: int = 0, arch: str = "gfx942") -> str:
    """Each name in `broken` gets one error, after `first_index` sound solutions.
    `mistyped` more give one warning with that count."""
    rows = [(f"earlier{number}", "true", "false") for number in range(first_index)]
    rows += [(name, "false", "false") for name in broken] + [("sound", "true", "false")]
    rows += [(f"mistyped{number}", "true", "0") for number in range(mistyped)]
    return PROBLEM.format(arch=arch, padding="# comment\n" * padding) + "".join(
        SOLUTION.format(index=index, name=name, isa=ISAS[arch], valid=valid, no_reject=no_reject)
        for index, (name, valid, no_reject) in enumerate(rows)
    ) + ENDING


def with_rows(*dangling: int, rows: int = 4) -> str:
    """A size table in which the rows with those numbers name a solution that is not there."""
    table = "".join(f"  - [[{row + 1}, 1, 1, 1], [{9 if row in dangling else 0}, 1.0]]\n" for row in range(rows))
    return logic().replace(ENDING, f"- [2, 3, 0, 1]\n-\n{table}- null\n- null\n- DeviceEfficiency\n- Equality\n")


def overflowing(*broken: str) -> str:
    """More errors than a report lists, after those of `broken`."""
    return logic(*broken).replace(ENDING, "  - {}\n" * 34000 + ENDING)


# Keeps a worker busy for a while: aliases are off the fast path.
SLOW = {f"{number}.yaml": logic() + "- [&a 1" + ",*a" * 400000 + "]\n" for number in range(40)}
