"""The assay command of the wheel that pip falls back on when no wheel with a binary fits."""

import sys
import sysconfig


def main() -> int:
    print(
        f"assay: none of the wheels that the installer was given has a binary for {sysconfig.get_platform()}; "
        "install the one for this platform, or build one from Assay's source with: go install ./cmd/assay",
        file=sys.stderr,
    )
    return 2  # 1 means a failed gate
